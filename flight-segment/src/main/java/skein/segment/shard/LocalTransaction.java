package skein.segment.shard;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.segment.lock.TableLocks;
import skein.storage.ShardStore;
import skein.storage.ShardTransaction;

/// What one transaction holds in this segment. Any thread may call.
final class LocalTransaction {
  private enum State {
    OPEN,
    PREPARED,
    ENDED
  }

  /// A request that may still write or lock.
  private record Work(int command, Cancellation cancellation, CompletableFuture<Boolean> done) {}

  private final String name;
  private final boolean recovered;
  private final TableLocks tableLocks;
  private final Set<ShardStore> stores = new LinkedHashSet<>();
  private final List<Work> running = new ArrayList<>();

  /// A rollback can overtake the requests of the commands that it undoes.
  private final RangeSet<Integer> rolledBack = TreeRangeSet.create();

  /// Held while the state changes. It is not the monitor, which running work needs in order to end.
  private final Object transition = new Object();

  private State state;
  private boolean wasPrepared;

  /// @param recovered whether it was prepared before this segment started
  LocalTransaction(String name, boolean recovered, TableLocks tableLocks) {
    this.name = name;
    this.recovered = recovered;
    this.tableLocks = tableLocks;
    this.state = recovered ? State.PREPARED : State.OPEN;
    this.wasPrepared = recovered;
  }

  boolean isRecovered() {
    return recovered;
  }

  synchronized boolean mayBePrepared() {
    return wasPrepared;
  }

  synchronized void recoverIn(ShardStore store) {
    stores.add(store);
  }

  /// Does `work`, which a rollback of its command cancels and waits for.
  <T> T run(int command, Cancellation cancellation, Supplier<T> work) {
    var entry = new Work(command, cancellation, new CompletableFuture<>());
    synchronized (this) {
      if (state != State.OPEN || rolledBack.contains(command)) {
        throw ended();
      }
      running.add(entry);
    }
    try {
      return work.get();
    } finally {
      synchronized (this) {
        running.remove(entry);
      }
      entry.done().complete(true);
    }
  }

  /// Only for work that is being [#run].
  @CanIgnoreReturnValue
  synchronized ShardTransaction in(ShardStore store) {
    stores.add(store);
    return store.begin(name);
  }

  /// Undoes the commands from `first` to `last`, the latest there is.
  void rollBack(int first, int last) {
    synchronized (transition) {
      synchronized (this) {
        if (state != State.OPEN) {
          throw ended();
        }
        rolledBack.add(Range.closedOpen(first, last + 1));
      }
      stopWork(first);
      stores().forEach(store -> in(store).rollbackTo(first));
      tableLocks.release(name, first);
    }
  }

  void prepare() {
    synchronized (transition) {
      synchronized (this) {
        if (state == State.ENDED) {
          throw ended();
        }
        state = State.PREPARED;
        wasPrepared = true;
      }
      stopWork(0);
      // Side by side, since each store syncs its own log.
      Fanout.forEach(stores(), new Cancellation(), store -> store.prepare(name));
    }
  }

  /// A transaction that was not prepared here has only locks to let go of.
  void commit(long timestamp) {
    synchronized (transition) {
      end();
      for (ShardStore store : stores()) {
        if (mayBePrepared()) {
          store.commit(name, timestamp);
        } else {
          store.abort(name);
        }
      }
      tableLocks.commit(name, timestamp);
    }
  }

  void abort() {
    synchronized (transition) {
      end();
      stores().forEach(store -> store.abort(name));
      tableLocks.release(name, 0);
    }
  }

  private void end() {
    synchronized (this) {
      state = State.ENDED;
    }
    stopWork(0);
  }

  private synchronized List<ShardStore> stores() {
    return List.copyOf(stores);
  }

  private void stopWork(int firstCommand) {
    var doomed = new ArrayList<Work>();
    synchronized (this) {
      running.stream().filter(work -> work.command() >= firstCommand).forEach(doomed::add);
    }
    doomed.forEach(work -> work.cancellation().cancel(ended()));
    doomed.forEach(work -> work.done().join());
  }

  static SqlError ended() {
    return SqlError.of(
            SqlState.SERIALIZATION_FAILURE,
            "a segment has rolled the transaction back, because it restarted or lost touch with"
                + " the coordinator")
        .hint("Nothing was written. Run the transaction again.");
  }
}
