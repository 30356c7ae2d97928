package skein.engine.function;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Sequence;
import skein.core.error.SqlError;

/// One query's use of sequences in one process. All its workers share it.
public final class SequenceAccess {
  /// For work that has no session, and so calls no function of sequences.
  public static final SequenceAccess NONE = new SequenceAccess(null, SequenceValues.NONE);

  private final @Nullable SequenceCounters counters;
  private final SequenceValues earlier;
  private final Map<Long, AtomicLong> latest = new ConcurrentHashMap<>();
  private volatile @Nullable Long lastId;

  /// @param earlier what the session was given before this query
  public SequenceAccess(@Nullable SequenceCounters counters, SequenceValues earlier) {
    this.counters = counters;
    this.earlier = earlier;
  }

  /// What this query has been given here. The session adds it to its own with
  /// [SequenceValues#then].
  public SequenceValues given() {
    return latest.isEmpty()
        ? SequenceValues.NONE
        : new SequenceValues(Map.copyOf(Maps.transformValues(latest, AtomicLong::get)), lastId);
  }

  SequenceValues known() {
    return earlier.then(given());
  }

  /// One worker's way to one sequence.
  final class Handle {
    private final Sequence sequence;
    private final Long id;
    private @Nullable AtomicLong cell;

    Handle(Sequence sequence) {
      this.sequence = sequence;
      this.id = sequence.id();
    }

    long next() {
      long value = counters().next(sequence);
      remember(value);
      if (!id.equals(lastId)) {
        lastId = id;
      }
      return value;
    }

    void set(long value, boolean isCalled) {
      counters().set(sequence, value, isCalled);
      if (isCalled) {
        remember(value);
      }
    }

    @Nullable Long current() {
      AtomicLong given = latest.get(id);
      return given != null ? Long.valueOf(given.get()) : earlier.latest().get(id);
    }

    private void remember(long value) {
      if (cell == null) {
        cell = latest.computeIfAbsent(id, _ -> new AtomicLong(value));
      }
      cell.setRelease(value);
    }

    private SequenceCounters counters() {
      if (counters == null) {
        throw SqlError.unsupported("using a sequence here");
      }
      return counters;
    }
  }
}
