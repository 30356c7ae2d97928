package skein.engine.function;

import skein.core.catalog.Sequence;

/// Where sequences keep their counters. Workers call it at once, and for every row.
public interface SequenceCounters {
  /// A value that no other call gets, unless the sequence cycles or is set.
  ///
  /// @throws SqlError with 2200H if the sequence has reached its limit
  long next(Sequence sequence);

  /// @param value within the sequence's bounds
  /// @param isCalled whether the next value comes after `value`, rather than being it
  void set(Sequence sequence, long value, boolean isCalled);
}
