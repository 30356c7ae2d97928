/// The statement layer, which every client protocol calls:
/// [skein.coordinator.statement.Statements].
///
/// A statement runs in its session's transaction block, or else in a transaction of its own.
/// `Attempts` runs it until it meets no write conflict. Each attempt has a `Scope`, with a snapshot
/// and a command number, in which `Commands` compiles the statement and carries it out. Nothing
/// here is particular to one coordinator, so any number of them work as peers.
@NullMarked
package skein.coordinator.statement;

import org.jspecify.annotations.NullMarked;
