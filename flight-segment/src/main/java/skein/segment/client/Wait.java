package skein.segment.client;

/// An edge of the graph in which deadlocks are cycles.
///
/// @param id names the wait in its segment
public record Wait(
    int segment, long id, Command waiter, String holder, boolean isForTable, boolean hasTimeout) {}
