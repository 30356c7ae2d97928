package skein.segment.dispatch;

import static com.google.common.base.Preconditions.checkState;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import skein.cluster.CoordinatorNode;
import skein.cluster.Prepared;
import skein.cluster.ShardMap;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.SliceMetrics;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;

/// Writes that take effect together or not at all, for one thread. Its plans read their snapshot,
/// without its own rows. Closing it rolls it back unless it has committed.
public final class Transaction implements AutoCloseable {
  private enum State {
    OPEN,
    FAILED,
    ENDED
  }

  private final CoordinatorNode node;
  private final SegmentClients segments;
  private final PlanLauncher launcher;
  private final Outcomes outcomes;
  private final Snapshot snapshot;
  private final String name;

  /// The segments that were sent slices, and those among them that are known to hold rows.
  private final Set<Integer> involved = ConcurrentHashMap.newKeySet();

  private final Set<Integer> participants = ConcurrentHashMap.newKeySet();
  private final Set<Long> writtenTables = ConcurrentHashMap.newKeySet();
  private State state = State.OPEN;

  Transaction(
      CoordinatorNode node,
      SegmentClients segments,
      PlanLauncher launcher,
      Outcomes outcomes,
      Snapshot snapshot) {
    this.node = node;
    this.segments = segments;
    this.launcher = launcher;
    this.outcomes = outcomes;
    this.snapshot = snapshot;
    this.name = node.newTransaction();
  }

  /// Runs a plan that may write. If it fails, the transaction can only be closed.
  @CanIgnoreReturnValue
  public List<SliceMetrics> run(Execution execution, BatchSink result) {
    checkState(state == State.OPEN, "the transaction is over");
    state = State.FAILED;
    List<SliceMetrics> metrics = launcher.run(execution, result, new Tracker());
    state = State.OPEN;
    return metrics;
  }

  /// The ids of the tables, never partitioned ones, that got rows.
  public Set<Long> writtenTables() {
    return Set.copyOf(writtenTables);
  }

  public void commit() {
    commit(_ -> CatalogEdit.NONE);
  }

  /// Commits the rows and an edit of the catalog. Once it returns they survive any crash, and every
  /// new snapshot sees them. After a failure nothing was written, unless that is 08007.
  ///
  /// @param editor makes the edit from the latest catalog, again whenever that moves
  public void commit(Function<Catalog, CatalogEdit> editor) {
    checkState(state == State.OPEN, "the transaction is over");
    state = State.FAILED;
    ShardMap shardMap = snapshot.shardMap();
    var cancellation = new Cancellation();
    Fanout.forEach(
        List.copyOf(participants),
        cancellation,
        segment ->
            segments
                .of(shardMap.segments().get(segment))
                .call(new Request.Prepare(name), cancellation));
    long timestamp;
    try {
      timestamp = node.commit(new Prepared(name, snapshot, participants, writtenTables), editor);
    } catch (SqlError e) {
      if (e.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN) {
        state = State.ENDED;
      }
      throw e;
    }
    state = State.ENDED;
    if (!participants.isEmpty()) {
      outcomes.announce(new Request.Commit(name, timestamp), participants, shardMap);
    }
  }

  @Override
  public void close() {
    if (state != State.ENDED) {
      state = State.ENDED;
      outcomes.announce(new Request.Abort(name), involved, snapshot.shardMap());
    }
  }

  private final class Tracker implements PlanLauncher.Writes {
    @Override
    public String transaction() {
      return name;
    }

    @Override
    public void mayWrite(int segment) {
      involved.add(segment);
    }

    @Override
    public void wrote(int segment, Set<Long> tableIds) {
      participants.add(segment);
      writtenTables.addAll(tableIds);
    }
  }
}
