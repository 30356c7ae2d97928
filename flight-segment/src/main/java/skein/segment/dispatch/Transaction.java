package skein.segment.dispatch;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.cluster.CoordinatorNode;
import skein.cluster.ShardMap;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Catalog;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.SliceMetrics;
import skein.core.settings.Settings;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Command;
import skein.segment.client.Fanout;
import skein.segment.client.LockRequest;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;

/// Commands that take effect together or not at all. Each brings its own snapshot, and also sees
/// what earlier commands wrote. Closing the transaction rolls it back unless it has committed.
///
/// Plans that only read may run at any time and on any thread; all else is for one thread at a
/// time.
public final class Transaction implements AutoCloseable {
  private static final int NONE = Integer.MAX_VALUE;

  private final CoordinatorNode node;
  private final SegmentClients segments;
  private final PlanLauncher launcher;
  private final Outcomes outcomes;
  private final String name;
  private final long beganMillis = System.currentTimeMillis();
  private final Holdings holdings = new Holdings();
  private final AtomicInteger lastCommand = new AtomicInteger();

  /// The latest that a command brought, by which segments are reached.
  private volatile @Nullable ShardMap shardMap;

  /// The first command that failed halfway and has not been rolled back.
  private volatile int failedCommand = NONE;

  /// Whether a request was given up, and so may still reach a segment after the end.
  private volatile boolean mayStraggle;

  private volatile boolean ended;
  private volatile int lastHoldingCommand;
  private boolean serializable;

  Transaction(
      CoordinatorNode node, SegmentClients segments, PlanLauncher launcher, Outcomes outcomes) {
    this.node = node;
    this.segments = segments;
    this.launcher = launcher;
    this.outcomes = outcomes;
    this.name = node.newTransaction();
  }

  /// As [LockInfo] gives it.
  public String name() {
    return name;
  }

  /// A number for a statement, for another try of one, or for a savepoint.
  public int nextCommand() {
    return lastCommand.updateAndGet(
        last -> {
          if (last == NONE - 1) {
            throw SqlError.of(
                SqlState.PROGRAM_LIMIT_EXCEEDED,
                "cannot have more than %d commands in a transaction",
                last);
          }
          return last + 1;
        });
  }

  /// Makes the commit fail with 40001 if another has written to a table since this one read it.
  public void requireSerializable() {
    serializable = true;
  }

  /// Runs a plan, and first locks its tables. If one that writes fails, the transaction cannot
  /// commit until `command` has been rolled back.
  @CanIgnoreReturnValue
  public List<SliceMetrics> run(Execution execution, int command, BatchSink result) {
    Snapshot snapshot = execution.snapshot();
    Launch launch = Launch.of(execution);
    Footprint footprint = launch.footprint();
    Command identity = enter(command, snapshot);
    holdings.read(footprint.locks(), snapshot.timestamp());
    List<LockRequest> locks = holdings.missing(footprint.locks());
    if (locks.isEmpty() || footprint.segments().isEmpty()) {
      return run(launch, identity, List.of(), result);
    }
    int anchor = holdings.anchor(footprint.segments().iterator().next());
    if (footprint.writes() && footprint.segments().equals(Set.of(anchor))) {
      List<SliceMetrics> metrics = run(launch, identity, locks, result);
      holdings.locked(locks, command);
      return metrics;
    }
    Settings settings = execution.settings();
    var order =
        new Request.Lock(
            identity,
            locks,
            snapshot.timestamp(),
            LockRequest.IfHeld.ofPlans(settings),
            settings.lockTimeoutMillis());
    lockIn(List.of(anchor), order, snapshot.shardMap(), execution.cancellation());
    return run(launch, identity, List.of(), result);
  }

  private List<SliceMetrics> run(
      Launch launch, Command command, List<LockRequest> locks, BatchSink result) {
    if (!launch.footprint().writes()) {
      return launcher.run(launch, command, locks, result, (_, _) -> {});
    }
    Snapshot snapshot = launch.execution().snapshot();
    involve(launch.footprint().writingSegments(), command, snapshot.shardMap());
    try {
      return launcher.run(
          launch,
          command,
          locks,
          result,
          (segment, rows) ->
              holdings.wrote(segment, rows, command.number(), snapshot.committedCatalog()));
    } catch (RuntimeException | Error e) {
      failedCommand = Math.min(failedCommand, command.number());
      mayStraggle = true;
      throw e;
    }
  }

  /// Waits for the lock, and holds it until the end or until `command` is rolled back. A snapshot
  /// that is taken afterwards sees all commits of those whom it waited for.
  public void lock(
      TableLock lock,
      int command,
      Snapshot snapshot,
      Settings settings,
      Cancellation cancellation) {
    Command identity = enter(command, snapshot);
    List<LockRequest> locks = holdings.missing(lock.requests(snapshot.catalog()));
    if (locks.isEmpty()) {
      return;
    }
    boolean isWeak = locks.getFirst().isWeak();
    checkArgument(!(isWeak && lock.redefines()), "a weak lock cannot keep writers out");
    List<Integer> where = isWeak ? List.of(holdings.anchor(0)) : snapshot.shardMap().segmentIds();
    var order =
        new Request.Lock(
            identity,
            locks,
            snapshot.timestamp(),
            lock.nowait() ? LockRequest.IfHeld.FAIL : LockRequest.IfHeld.WAIT,
            settings.lockTimeoutMillis());
    lockIn(where, order, snapshot.shardMap(), cancellation);
  }

  /// Indexes the rows of tables without partitions, whose writers must be locked out. Fails with
  /// 23505 if a unique index has duplicates.
  public void buildIndexes(
      List<Table> leaves, int command, Snapshot snapshot, Cancellation cancellation) {
    Command identity = enter(command, snapshot);
    List<Integer> everywhere = snapshot.shardMap().segmentIds();
    involve(everywhere, identity, snapshot.shardMap());
    mayStraggle = true;
    for (Table leaf : leaves) {
      tell(everywhere, new Request.BuildIndexes(identity, leaf, leaf.indexes()), cancellation);
    }
  }

  /// One segment after the other, so that two who want the same lock meet in the first.
  private void lockIn(
      List<Integer> where, Request.Lock order, ShardMap map, Cancellation cancellation) {
    try {
      for (int segment : where) {
        involve(List.of(segment), order.command(), map);
        var _ = segments.of(map.segments().get(segment)).call(order, cancellation);
      }
    } catch (RuntimeException | Error e) {
      mayStraggle = true;
      throw e;
    }
    holdings.locked(order.locks(), order.command().number());
  }

  private Command enter(int command, Snapshot snapshot) {
    checkState(!ended, "the transaction is over");
    node.checkAlive(name);
    holdings.checkEpochs(snapshot.shardMap());
    shardMap = snapshot.shardMap();
    holdings.see(snapshot);
    return new Command(name, beganMillis, command, holdings.isFirstToWrite(command));
  }

  private void involve(Collection<Integer> where, Command command, ShardMap map) {
    lastHoldingCommand = Math.max(lastHoldingCommand, command.number());
    where.forEach(segment -> holdings.involve(segment, map));
  }

  /// Undoes the writes and locks of `command` and all later ones. Their numbers are spent.
  public void rollbackTo(int command) {
    checkState(!ended, "the transaction is over");
    if (command <= lastHoldingCommand) {
      failedCommand = Math.min(failedCommand, command);
      tell(
          holdings.segments(),
          new Request.Rollback(name, command, lastCommand.get()),
          new Cancellation());
      holdings.rollBack(command);
      lastHoldingCommand = command - 1;
    }
    if (command <= failedCommand) {
      failedCommand = NONE;
    }
  }

  /// How many rows were inserted and deleted, by the id of a table without partitions. It may
  /// include some that were rolled back.
  public Map<Long, Long> writtenRows() {
    return holdings.writtenRows();
  }

  public void commit() {
    commit(_ -> CatalogEdit.NONE);
  }

  /// Commits the rows and an edit of the catalog. Once it returns they survive any crash, and every
  /// new snapshot sees them. After a failure nothing was written, unless that is 08007.
  ///
  /// @param editor makes the edit from the latest catalog, again whenever that moves
  public void commit(Function<Catalog, CatalogEdit> editor) {
    checkState(!ended && failedCommand == NONE, "the transaction is over, or a command failed");
    failedCommand = 0;
    tell(holdings.segmentsWithRows(), new Request.Prepare(name), new Cancellation());
    OptionalLong timestamp;
    try {
      timestamp = node.commit(holdings.prepared(name, serializable), editor);
    } catch (SqlError e) {
      ended = e.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN;
      throw e;
    }
    end(
        timestamp.isPresent()
            ? new Request.Commit(name, timestamp.getAsLong(), mayStraggle)
            : new Request.Abort(name, mayStraggle));
  }

  private void tell(Collection<Integer> where, Request.Order order, Cancellation cancellation) {
    Fanout.forEach(
        List.copyOf(where),
        cancellation,
        segment ->
            segments
                .of(requireNonNull(shardMap).segments().get(segment))
                .call(order, cancellation));
  }

  private void end(Request.Order outcome) {
    ended = true;
    Set<Integer> holders = holdings.segments();
    if (!holders.isEmpty()) {
      outcomes.announce(outcome, holders, requireNonNull(shardMap));
    }
    node.discardUncommitted(holdings.ownRelations());
  }

  @Override
  public void close() {
    if (!ended) {
      end(new Request.Abort(name, mayStraggle));
    }
  }
}
