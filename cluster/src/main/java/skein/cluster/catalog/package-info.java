/// Keeps the catalog and the planner's statistics in the MetaStore.
///
/// One MetaStore write holds few keys, and a statement may drop thousands of partitions. So a
/// commit only appends its edit to a log, and edits are folded into one key per object later, once
/// no snapshot is older than they are. Applying an edit twice changes nothing, so the objects with
/// the log applied to them are the catalog at every revision, also halfway through a fold.
@NullMarked
package skein.cluster.catalog;

import org.jspecify.annotations.NullMarked;
