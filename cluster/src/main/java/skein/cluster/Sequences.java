package skein.cluster;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.catalog.CatalogLog;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Write;
import skein.core.catalog.Sequence;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The counters of sequences, for one process. Any thread may call.
///
/// Each counter is a key of the store, and values are taken from it in blocks. A block is a small
/// share of what the process has just used, and what is left of it goes back once it lies idle. So
/// sequences in light use have no gaps, and those in heavy use cost few writes.
public final class Sequences {
  private static final Logger LOG = LoggerFactory.getLogger(Sequences.class);

  /// A block holds one value for this many that were used without a pause.
  private static final int USES_PER_CACHED_VALUE = 16;

  private static final long MAX_BLOCK_VALUES = 1 << 20;
  private static final Duration IDLE = Duration.ofSeconds(1);

  /// @param isCalled whether `last` has been handed out
  /// @param timesSet lets the holder of a block see that the counter was set since
  record Counter(long last, boolean isCalled, long timesSet) {}

  private final MetaStore store;
  private final Map<Long, Block> blocks = new ConcurrentHashMap<>();

  Sequences(MetaStore store) {
    this.store = store;
  }

  /// @param lastSet the statement's [Snapshot#lastSequenceSet]
  public long next(Sequence sequence, long lastSet) {
    return withBlock(sequence, block -> block.next(sequence, lastSet));
  }

  /// Statements that begin afterwards, in any process, go on from `value`.
  public void set(Sequence sequence, long value, boolean isCalled) {
    var _ = withBlock(sequence, block -> block.set(sequence, value, isCalled));
  }

  private long withBlock(Sequence sequence, ToLongFunction<Block> use) {
    while (true) {
      Block block = blocks.computeIfAbsent(sequence.id(), Block::new);
      synchronized (block) {
        if (!block.retired) {
          block.wasUsed = true;
          return use.applyAsLong(block);
        }
      }
    }
  }

  /// Gives back what is left of the blocks that lie idle. To be called every few seconds.
  public void releaseIdle() {
    release(Block::isIdle);
  }

  /// For a process that stops.
  public void releaseAll() {
    try {
      release(_ -> true);
    } catch (SqlError e) {
      LOG.debug("some values of sequences are skipped", e);
    }
  }

  private void release(Predicate<Block> isDue) {
    blocks.forEach(
        (id, block) -> {
          synchronized (block) {
            if (!block.retired && isDue.test(block)) {
              block.retired = true;
              blocks.remove(id);
              block.giveBack();
            }
          }
        });
  }

  /// The first value after `counter`. Fails with 2200H if there is none.
  private static long following(Sequence sequence, Counter counter) {
    if (counter.last() < sequence.min() || counter.last() > sequence.max()) {
      throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE,
              "sequence \"%s\" is at %d, which is out of its bounds (%d..%d)",
              sequence.name().name(),
              counter.last(),
              sequence.min(),
              sequence.max())
          .hint("Use ALTER SEQUENCE with RESTART, or setval.");
    }
    if (!counter.isCalled()) {
      return counter.last();
    }
    if (valuesAfter(sequence, counter.last()) > 0) {
      return counter.last() + sequence.increment();
    }
    boolean rises = sequence.increment() > 0;
    if (sequence.cycles()) {
      return rises ? sequence.min() : sequence.max();
    }
    throw SqlError.of(
        SqlState.SEQUENCE_GENERATOR_LIMIT_EXCEEDED,
        "nextval: reached %s value of sequence \"%s\" (%d)",
        rises ? "maximum" : "minimum",
        sequence.name().name(),
        rises ? sequence.max() : sequence.min());
  }

  /// How many values lie between `value` and the sequence's end, up to [#MAX_BLOCK_VALUES].
  private static long valuesAfter(Sequence sequence, long value) {
    long end = sequence.increment() > 0 ? sequence.max() : sequence.min();
    return BigInteger.valueOf(end)
        .subtract(BigInteger.valueOf(value))
        .divide(BigInteger.valueOf(sequence.increment()))
        .max(BigInteger.ZERO)
        .min(BigInteger.valueOf(MAX_BLOCK_VALUES))
        .longValueExact();
  }

  /// The values of one sequence that this process may hand out. It is its own lock.
  private final class Block {
    private final String key;
    private @Nullable Sequence definition;
    private long last;
    private long remaining;
    private long used;
    private long timesSet;

    /// The revision of the write that took the block.
    private long takenAt;

    /// The latest revision at which the counter is known not to have been set since.
    private long checkedAt;

    private boolean wasUsed;
    private long lastUseNanos;
    private boolean retired;

    Block(long sequenceId) {
      key = CatalogLog.counterKey(sequenceId);
    }

    long next(Sequence sequence, long lastSet) {
      if (remaining > 0 && !hasStepsOf(sequence)) {
        giveBack();
      }
      if (remaining > 0 && checkedAt < lastSet) {
        checkedAt = lastSet;
        remaining = counterOf(store.get(key), sequence).timesSet() == timesSet ? remaining : 0;
      }
      used++;
      if (remaining == 0) {
        take(sequence);
      } else {
        last += sequence.increment();
        remaining--;
      }
      return last;
    }

    private boolean hasStepsOf(Sequence sequence) {
      Sequence known = requireNonNull(definition);
      return known.increment() == sequence.increment()
          && known.min() == sequence.min()
          && known.max() == sequence.max();
    }

    /// Takes a new block, and makes its first value the last that was handed out.
    private void take(Sequence sequence) {
      long wanted = Math.max(sequence.cache() - 1, used / USES_PER_CACHED_VALUE);
      while (true) {
        Entry entry = store.get(key);
        Counter counter = counterOf(entry, sequence);
        long first = following(sequence, counter);
        long more = Math.min(wanted, valuesAfter(sequence, first));
        var taken = new Counter(first + more * sequence.increment(), true, counter.timesSet());
        OptionalLong revision = replace(Entry.revisionOf(entry), taken, List.of());
        if (revision.isPresent()) {
          definition = sequence;
          last = first;
          remaining = more;
          timesSet = counter.timesSet();
          takenAt = revision.getAsLong();
          checkedAt = takenAt;
          return;
        }
      }
    }

    long set(Sequence sequence, long value, boolean isCalled) {
      remaining = 0;
      used = 0;
      while (true) {
        Entry entry = store.get(key);
        var counter = new Counter(value, isCalled, counterOf(entry, sequence).timesSet() + 1);
        List<Write> notice = List.of(Write.touch(Keys.LAST_SEQUENCE_SET));
        if (replace(Entry.revisionOf(entry), counter, notice).isPresent()) {
          return value;
        }
      }
    }

    /// The values are lost if another process has taken later ones.
    void giveBack() {
      if (remaining > 0) {
        remaining = 0;
        var _ = replace(takenAt, new Counter(last, true, timesSet), List.of());
      }
    }

    boolean isIdle() {
      if (wasUsed) {
        wasUsed = false;
        lastUseNanos = System.nanoTime();
      }
      return System.nanoTime() - lastUseNanos > IDLE.toNanos();
    }

    private OptionalLong replace(long revision, Counter counter, List<Write> others) {
      var writes = new ArrayList<>(others);
      writes.add(Write.putJson(key, counter));
      return store.write(List.of(new Expect(key, revision)), writes);
    }

    private static Counter counterOf(@Nullable Entry entry, Sequence sequence) {
      return entry == null ? new Counter(sequence.first(), false, 0) : entry.json(Counter.class);
    }
  }
}
