package skein.coordinator;

import java.util.function.Supplier;
import skein.segment.flight.ListenOptions;

/// How a coordinator is started.
///
/// @param firstPassword gives the administrator's password; called only if the warehouse has none
/// @param memoryBytes how much of the heap the process may fill with data
public record CoordinatorOptions(
    String name, ListenOptions listen, Supplier<String> firstPassword, long memoryBytes) {}
