package skein.storage;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.storage.state.Ledger;
import skein.storage.state.ShardState;
import skein.storage.state.TableState;

/// A shard's background work: flushing the stash, merging parts, and checkpoints.
final class Maintenance implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(30);

  private final Ledger ledger;
  private final Rewriter rewriter;
  private final TableLocks locks;
  private final Thresholds thresholds;
  private final Thread thread;
  private final Cancellation closing = new Cancellation();
  private final Semaphore wakeUps = new Semaphore(0);
  private final Set<Long> changedTables = ConcurrentHashMap.newKeySet();

  /// The tables whose work failed, and from which [System#nanoTime] on to try again.
  private final Map<Long, Long> retryTimes = new HashMap<>();

  Maintenance(Ledger ledger, Rewriter rewriter, TableLocks locks, Thresholds thresholds) {
    this.ledger = ledger;
    this.rewriter = rewriter;
    this.locks = locks;
    this.thresholds = thresholds;
    changedTables.addAll(ledger.read(state -> List.copyOf(state.tables().keySet())));
    thread = Thread.ofPlatform().daemon().name("shard-maintenance").unstarted(this::run);
  }

  void start() {
    thread.start();
  }

  /// Asks for a look at the log, and at the given tables.
  void changed(Collection<Long> tableIds) {
    changedTables.addAll(tableIds);
    wakeUps.release();
  }

  private void run() {
    while (!closing.isCancelled() && ledger.parts().directory().failure() == null) {
      try {
        catchUp();
      } catch (RuntimeException | OutOfMemoryError e) {
        warn("the shard", e);
      }
      var _ = Uninterruptibles.tryAcquireUninterruptibly(wakeUps, RETRY_DELAY);
      wakeUps.drainPermits();
    }
  }

  /// Does all the work that is due. Tables take turns, so that a busy one cannot starve the rest.
  void catchUp() {
    long now = System.nanoTime();
    changedTables.addAll(retryTimes.keySet());
    retryTimes.values().removeIf(time -> time - now <= 0);
    do {
      for (Long tableId : List.copyOf(changedTables)) {
        changedTables.remove(tableId);
        tend(tableId, this::step);
      }
      for (Long tableId : crowdedTables()) {
        tend(tableId, this::flush);
      }
      if (ledger.needsCheckpoint(thresholds.logBytes())) {
        ledger.checkpoint();
      }
    } while (!changedTables.isEmpty() && !closing.isCancelled());
  }

  /// Skips a table that is locked; it is reported as changed when it is unlocked.
  private void tend(long tableId, LongPredicate work) {
    if (closing.isCancelled() || retryTimes.containsKey(tableId) || !locks.tryLock(tableId)) {
      return;
    }
    try {
      if (work.test(tableId)) {
        changedTables.add(tableId);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      retryTimes.put(tableId, System.nanoTime() + RETRY_DELAY.toNanos());
      warn("table " + tableId, e);
    } finally {
      locks.unlock(tableId);
    }
  }

  /// Returns false if the table needed nothing.
  private boolean step(long tableId) {
    TableState table = ledger.read(state -> state.table(tableId));
    boolean isFull =
        table.stash().size() >= thresholds.tableStashChunks()
            || table.stashRows() >= RowGroup.MAX_ROWS
            || table.stashBytes() >= thresholds.tableStashBytes();
    return isFull ? flush(tableId) : rewriter.merge(tableId, MergePolicy::due, closing);
  }

  private boolean flush(long tableId) {
    rewriter.flushStash(tableId, closing);
    return true;
  }

  /// The tables with the largest stashes, as many as bring the shard's down to half of its limit.
  private List<Long> crowdedTables() {
    long excessBytes = ledger.read(ShardState::stashBytes) - thresholds.shardStashBytes() / 2;
    if (excessBytes <= 0) {
      return List.of();
    }
    var tables = new ArrayList<>(ledger.read(state -> Map.copyOf(state.tables())).entrySet());
    tables.sort(Comparator.comparingLong(table -> table.getValue().stashBytes()));
    var crowded = new ArrayList<Long>();
    while (excessBytes > 0 && !tables.isEmpty()) {
      Map.Entry<Long, TableState> largest = tables.removeLast();
      excessBytes -= largest.getValue().stashBytes();
      crowded.add(largest.getKey());
    }
    return crowded;
  }

  private void warn(String subject, Throwable failure) {
    SqlError error = SqlError.from(failure);
    if (!closing.isCancelled() && error.state() != SqlState.UNDEFINED_TABLE) {
      LOG.warn("Background work on {} failed, and will be tried again", subject, error);
    }
  }

  @Override
  public void close() {
    closing.cancel(SqlError.of(SqlState.ADMIN_SHUTDOWN, "the shard is closing"));
    wakeUps.release();
    Uninterruptibles.joinUninterruptibly(thread);
  }
}
