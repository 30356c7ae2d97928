/// The statement layer, which every client protocol calls:
/// [skein.coordinator.statement.Statements].
///
/// Each execution takes a snapshot, compiles its statement against that snapshot's catalog, and
/// carries the command out. Whatever it writes is committed at once, or not at all. Nothing here is
/// particular to one coordinator, so any number of them work as peers.
@NullMarked
package skein.coordinator.statement;

import org.jspecify.annotations.NullMarked;
