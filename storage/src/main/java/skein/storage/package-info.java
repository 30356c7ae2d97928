/// The rows of one shard: [skein.storage.ShardStore].
///
/// A table is a list of immutable parts, each a file, and a stash of small writes in memory. The
/// log names both, and nothing else counts: a file that it does not name is deleted. So every
/// change takes the same steps. New files are written and synced, one record is logged, and the
/// files it replaced go once no read pins them.
///
/// Rows are visible from their commit timestamp on. A part that one transaction wrote has one
/// timestamp, in the log. A part that a flush, a merge or a move between tiers wrote keeps one for
/// each row in a hidden column, so that it can replace its sources at once, whichever snapshots are
/// open.
///
/// Deletes and locks name rows by id. Until a transaction has an outcome, all that it did to a
/// table is one immutable [skein.storage.state.Draft], which is also where other writers find its
/// locks and its keys. A reader takes the table and the drafts that matter in one instant, and
/// needs no lock after that.
@NullMarked
package skein.storage;

import org.jspecify.annotations.NullMarked;
