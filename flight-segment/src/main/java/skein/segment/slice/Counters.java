package skein.segment.slice;

import skein.cluster.Sequences;
import skein.core.catalog.Sequence;
import skein.engine.function.SequenceCounters;

/// The process's sequences, as one query uses them.
record Counters(Sequences sequences, long lastSet) implements SequenceCounters {
  @Override
  public long next(Sequence sequence) {
    return sequences.next(sequence, lastSet);
  }

  @Override
  public void set(Sequence sequence, long value, boolean isCalled) {
    sequences.set(sequence, value, isCalled);
  }
}
