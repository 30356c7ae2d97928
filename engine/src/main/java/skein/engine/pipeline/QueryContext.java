package skein.engine.pipeline;

import skein.core.settings.Settings;
import skein.engine.function.SequenceAccess;
import skein.engine.memory.MemoryAccount;

/// What all slices of one query share in a process.
///
/// @param nowMicros the value of `now()`, the same in every process
/// @param workers the most workers that one pipeline uses
public record QueryContext(
    Settings settings,
    long nowMicros,
    int workers,
    MemoryAccount memory,
    Cancellation cancellation,
    SequenceAccess sequences) {
  /// For work that uses no sequences.
  public QueryContext(
      Settings settings,
      long nowMicros,
      int workers,
      MemoryAccount memory,
      Cancellation cancellation) {
    this(settings, nowMicros, workers, memory, cancellation, SequenceAccess.NONE);
  }
}
