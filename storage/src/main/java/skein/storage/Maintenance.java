package skein.storage;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.storage.rewrite.DeadRows;
import skein.storage.rewrite.Definitions;
import skein.storage.rewrite.RewriteLocks;
import skein.storage.rewrite.Rewriter;
import skein.storage.state.Ledger;
import skein.storage.state.ShardState;
import skein.storage.state.TableState;

/// A shard's background work: flushing the stash, merging and vacuuming parts, and checkpoints.
/// While a table is being written it does only what keeps the cost of writes and reads bounded.
/// Once the table is quiet, it makes it as quick to scan as if it had just been loaded.
final class Maintenance implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration QUIET_AFTER = Duration.ofSeconds(2);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(30);

  /// The share of dead rows at which a part is rewritten, in a busy table and in a quiet one.
  private static final double BUSY_DEAD_SHARE = 0.2;

  private static final double QUIET_DEAD_SHARE = 0.005;

  /// A quiet table's stash is flushed if it has this share of the rows that fill it.
  private static final double QUIET_STASH_SHARE = 1.0 / 8;

  /// So is any with this share in dead rows, since each use of a hot key steps over its old
  /// versions.
  private static final double DEAD_STASH_SHARE = 1.0 / 32;

  private final Ledger ledger;
  private final Rewriter rewriter;
  private final RewriteLocks locks;
  private final Definitions definitions;
  private final Thresholds thresholds;
  private final Thread thread;
  private final Cancellation closing = new Cancellation();
  private final Semaphore wakeUps = new Semaphore(0);
  private final Set<Long> changedTables = ConcurrentHashMap.newKeySet();

  /// The tables that have not settled since they changed, and the [System#nanoTime] of that.
  private final Map<Long, Long> changeTimes = new HashMap<>();

  /// The tables whose work failed, and from which [System#nanoTime] on to try again.
  private final Map<Long, Long> retryTimes = new HashMap<>();

  Maintenance(
      Ledger ledger,
      Rewriter rewriter,
      RewriteLocks locks,
      Definitions definitions,
      Thresholds thresholds) {
    this.ledger = ledger;
    this.rewriter = rewriter;
    this.locks = locks;
    this.definitions = definitions;
    this.thresholds = thresholds;
    changedTables.addAll(ledger.read(state -> List.copyOf(state.tables().keySet())));
    thread = Thread.ofPlatform().daemon().name("shard-maintenance").unstarted(this::run);
  }

  void start() {
    thread.start();
  }

  /// Asks for a look at the table at the next tick. It wakes no thread, which would cost a small
  /// commit more than all else that it does here.
  void changed(long tableId) {
    changedTables.add(tableId);
  }

  /// Asks for the next tick now.
  void hurry() {
    wakeUps.release();
  }

  private void run() {
    while (!closing.isCancelled() && ledger.parts().directory().failure() == null) {
      try {
        catchUp(QUIET_AFTER);
      } catch (RuntimeException | OutOfMemoryError e) {
        warn("the shard", e);
      }
      var _ = Uninterruptibles.tryAcquireUninterruptibly(wakeUps, TICK);
      wakeUps.drainPermits();
    }
  }

  /// Does all the work that is due. Tables take turns, so that a busy one cannot starve the rest.
  ///
  /// @param quietAfter how long a table must have been unchanged to count as quiet
  void catchUp(Duration quietAfter) {
    var due = new LinkedHashSet<Long>();
    do {
      long now = System.nanoTime();
      for (Long tableId : List.copyOf(changedTables)) {
        changedTables.remove(tableId);
        changeTimes.put(tableId, now);
        due.add(tableId);
      }
      retryTimes
          .entrySet()
          .removeIf(
              retry -> retry.getValue() - now <= 0 && changeTimes.put(retry.getKey(), now) != null);
      Predicate<Long> isQuiet =
          tableId -> now - changeTimes.getOrDefault(tableId, now) >= quietAfter.toNanos();
      changeTimes.keySet().stream().filter(isQuiet).forEach(due::add);
      due.removeIf(tableId -> !tend(tableId, () -> step(tableId, isQuiet.test(tableId))));
      crowdedTables().stream()
          .filter(tableId -> tend(tableId, () -> flush(tableId)))
          .forEach(due::add);
      if (ledger.needsCheckpoint(thresholds.logBytes())) {
        ledger.checkpoint();
      }
    } while (!due.isEmpty() && !closing.isCancelled());
  }

  /// Returns whether `work` did something.
  private boolean tend(long tableId, BooleanSupplier work) {
    try {
      return !closing.isCancelled() && !retryTimes.containsKey(tableId) && work.getAsBoolean();
    } catch (RuntimeException | OutOfMemoryError e) {
      retryTimes.put(tableId, System.nanoTime() + RETRY_DELAY.toNanos());
      changeTimes.putIfAbsent(tableId, System.nanoTime());
      warn("table " + tableId, e);
      return false;
    }
  }

  /// Returns false if the table needed nothing. One that is locked is reported as changed when it
  /// is unlocked.
  private boolean step(long tableId, boolean isQuiet) {
    TableState table = ledger.read(state -> state.table(tableId));
    if (needsFlush(table, isQuiet)) {
      return flush(tableId);
    }
    if (!locks.tryLock(tableId)) {
      return false;
    }
    try {
      boolean worked =
          isQuiet
              ? rewriter.mergeAny(tableId, closing)
                  || rewriter.vacuumOne(tableId, QUIET_DEAD_SHARE, closing)
              : rewriter.mergeSome(tableId, closing)
                  || rewriter.vacuumOne(tableId, BUSY_DEAD_SHARE, closing);
      if (isQuiet && !worked) {
        changeTimes.remove(tableId);
        if (table.isEmpty()) {
          definitions.forget(tableId);
        }
      }
      return worked;
    } finally {
      locks.unlock(tableId);
    }
  }

  private boolean needsFlush(TableState table, boolean isQuiet) {
    double rows = thresholds.tableStashRows();
    return thresholds.isStashFull(table)
        || (isQuiet && table.stashRows() >= QUIET_STASH_SHARE * rows)
        || DeadRows.inStash(table, ledger.read(ShardState::floor)) >= DEAD_STASH_SHARE * rows;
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
