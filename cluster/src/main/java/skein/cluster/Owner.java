package skein.cluster;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Write;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A coordinator during one lease: the owner of the transactions that it begins meanwhile. Every
/// commit compares and bumps its sequence key. The key ends with the lease, so a dead owner cannot
/// commit, and bumping it fences off a commit whose reply was lost.
final class Owner {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

  private final MetaStore store;
  private final long lease;
  private final Queue<String> finished;
  private final String id = UUID.randomUUID().toString().replace("-", "");
  private final String sequenceKey = Keys.OWNERS + id;
  private final AtomicLong lastTransaction = new AtomicLong();
  private final Batcher<CommitGroup.Commit, OptionalLong> commits = new Batcher<>(this::newBatch);
  private long sequence;
  private long sequenceRevision;
  private volatile long floor;
  private volatile boolean lost;

  /// @param finished transactions whose records may go; commits delete them on their way
  Owner(MetaStore store, long lease, long floor, Queue<String> finished) {
    this.finished = finished;
    this.store = store;
    this.lease = lease;
    this.floor = floor;
    sequenceRevision = store.write(List.of(bumpSequence(), putFloor(floor)));
  }

  long lease() {
    return lease;
  }

  boolean isLost() {
    return lost;
  }

  String newTransaction() {
    return Keys.transaction(id, lastTransaction.incrementAndGet());
  }

  boolean owns(String transaction) {
    return transaction.startsWith(id);
  }

  long floor() {
    return floor;
  }

  void publishFloor(long timestamp) {
    store.write(List.of(putFloor(timestamp)));
    floor = timestamp;
  }

  /// Returns the commit timestamp, or nothing if the commit has to be validated again. After any
  /// failure but 08007 the commit will never take effect.
  OptionalLong commit(CommitGroup.Commit commit) {
    return commits.call(commit);
  }

  private Batcher.Batch<CommitGroup.Commit, OptionalLong> newBatch() {
    var group = new CommitGroup();
    return new Batcher.Batch<>() {
      @Override
      public boolean add(CommitGroup.Commit commit) {
        return group.add(commit);
      }

      @Override
      public OptionalLong send() {
        return write(group);
      }
    };
  }

  private OptionalLong write(CommitGroup group) {
    if (lost) {
      throw leaseLost();
    }
    List<Expect> expected = group.expected();
    expected.add(new Expect(sequenceKey, sequenceRevision));
    List<Write> writes = group.writes();
    writes.add(bumpSequence());
    List<String> forgotten = takeFinished(group.room());
    forgotten.forEach(name -> writes.add(Write.delete(Keys.COMMITS + name)));
    OptionalLong revision = OptionalLong.empty();
    try {
      revision = store.write(expected, writes);
    } catch (RuntimeException | Error e) {
      revision = learnOutcome(sequence, e);
    } finally {
      if (revision.isEmpty()) {
        finished.addAll(forgotten);
      }
    }
    if (revision.isPresent()) {
      sequenceRevision = revision.getAsLong();
    } else if (store.get(sequenceKey) == null) {
      lost = true;
      throw leaseLost();
    }
    return revision;
  }

  /// Deletes the records that no commit has taken along.
  void deleteFinished() {
    for (int left = finished.size(); left > 0; left -= MetaStore.MAX_OPERATIONS) {
      List<String> names = takeFinished(MetaStore.MAX_OPERATIONS);
      if (names.isEmpty()) {
        return;
      }
      try {
        store.write(Lists.transform(names, name -> Write.delete(Keys.COMMITS + name)));
      } catch (RuntimeException | Error e) {
        finished.addAll(names);
        throw e;
      }
    }
  }

  private List<String> takeFinished(int most) {
    var names = new ArrayList<String>();
    String name;
    while (names.size() < most && (name = finished.poll()) != null) {
      names.add(name);
    }
    return names;
  }

  /// Makes sure that the write numbered `attempt` cannot take effect later, and sees if it has.
  private OptionalLong learnOutcome(long attempt, Throwable cause) {
    Entry entry = fence();
    if (entry == null) {
      lost = true;
      throw SqlError.of(
              SqlState.TRANSACTION_RESOLUTION_UNKNOWN,
              "it is unknown whether the transaction committed: %s",
              SqlError.from(cause).report().reason())
          .hint("It took effect wholly or not at all. Check before running it again.")
          .causedBy(cause);
    }
    sequenceRevision = entry.modRevision();
    if (entry.json(Long.class) == attempt) {
      return OptionalLong.of(entry.modRevision());
    }
    if (SqlError.from(cause).state() != SqlState.CONNECTION_FAILURE) {
      throw SqlError.from(cause);
    }
    return OptionalLong.empty();
  }

  /// The sequence key once it has moved on, or null if it is gone or out of reach.
  private @Nullable Entry fence() {
    long start = System.nanoTime();
    do {
      try {
        var _ =
            store.write(
                List.of(new Expect(sequenceKey, sequenceRevision)), List.of(bumpSequence()));
        return store.get(sequenceKey);
      } catch (RuntimeException | Error e) {
        if (SqlError.from(e).state() != SqlState.CONNECTION_FAILURE) {
          return null;
        }
        Uninterruptibles.sleepUninterruptibly(RETRY_PAUSE);
      }
    } while (System.nanoTime() - start < Membership.SILENCE.toNanos());
    return null;
  }

  private Write bumpSequence() {
    return Write.putJson(sequenceKey, ++sequence).under(lease);
  }

  private Write putFloor(long timestamp) {
    return Write.putJson(Keys.FLOORS + id, timestamp).under(lease);
  }

  static SqlError leaseLost() {
    return SqlError.of(
            SqlState.SERIALIZATION_FAILURE,
            "the transaction was rolled back because its coordinator lost touch with the cluster")
        .hint("Run it again.");
  }
}
