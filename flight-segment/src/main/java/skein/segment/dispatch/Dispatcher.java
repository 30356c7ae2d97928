package skein.segment.dispatch;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.catalog.Tablespace;
import skein.core.plan.SliceMetrics;
import skein.engine.hash.StatisticsMerge;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.segment.client.LockInfo;
import skein.segment.client.Request;
import skein.segment.client.SegmentClients;
import skein.segment.client.ShardTable;

/// All that a coordinator asks of the segments. Any thread may call.
public final class Dispatcher implements AutoCloseable {
  /// Bounds the sketches that one reply holds.
  private static final int TABLES_PER_ANALYSIS = 128;

  private final CoordinatorNode node;
  private final SegmentClients segments;
  private final PlanLauncher launcher;
  private final Outcomes outcomes;

  /// @param queryMemory for the slices that run in the coordinator
  public Dispatcher(CoordinatorNode node, SegmentClients segments, MemoryBudget queryMemory) {
    this.node = node;
    this.segments = segments;
    this.launcher = new PlanLauncher(segments, node.cluster().sequences(), queryMemory);
    this.outcomes = new Outcomes(node, segments);
  }

  /// Runs a plan that only reads. Its top slice runs on this thread.
  @CanIgnoreReturnValue
  public List<SliceMetrics> run(Execution execution, BatchSink result) {
    Launch launch = Launch.of(execution);
    checkArgument(!launch.footprint().writes(), "a write needs a transaction");
    return launcher.run(
        launch, null, List.copyOf(launch.footprint().locks()), result, (_, _) -> {});
  }

  /// Calls no other process.
  public Transaction begin() {
    return new Transaction(node, segments, launcher, outcomes);
  }

  /// The locks that are held or waited for, segment by segment.
  public List<LockInfo> locks(Snapshot snapshot) {
    return askAll(snapshot, new Request.ListLocks(), new Cancellation()).stream()
        .flatMap(reply -> reply.locks().stream())
        .toList();
  }

  /// Stores fresh statistics of tables without partitions. The shards keep them, so nothing is
  /// read.
  public void analyze(Snapshot snapshot, List<Table> leaves) {
    for (List<Table> some : Lists.partition(leaves, TABLES_PER_ANALYSIS)) {
      List<Request.Statistics> replies =
          askAll(snapshot, new Request.Analyze(some), new Cancellation());
      var byTable = new HashMap<Long, TableStatistics>();
      for (int index = 0; index < some.size(); index++) {
        byTable.put(some.get(index).id(), merge(some.get(index), index, replies));
      }
      node.saveStatistics(snapshot, byTable);
    }
  }

  /// Leaves out the ids that `snapshot` does not know, so a new table needs a new snapshot.
  public void analyzeIds(Snapshot snapshot, Collection<Long> leafIds) {
    var leaves = new ArrayList<Table>();
    for (long id : leafIds) {
      if (snapshot.catalog().relation(id) instanceof Table leaf) {
        leaves.add(leaf);
      }
    }
    analyze(snapshot, leaves);
  }

  private static TableStatistics merge(Table leaf, int index, List<Request.Statistics> replies) {
    return replies.stream()
        .limit(leaf.distribution() instanceof Distribution.Replicated ? 1 : replies.size())
        .map(reply -> reply.tables().get(index))
        .reduce((left, right) -> StatisticsMerge.merge(leaf.columns(), left, right))
        .orElseThrow();
  }

  /// What each shard holds now, dropped tables included until they are collected.
  public List<ShardTable> tables(Snapshot snapshot) {
    return askAll(snapshot, new Request.ListTables(), new Cancellation()).stream()
        .flatMap(reply -> reply.tables().stream())
        .toList();
  }

  /// Moves the committed rows of tables without partitions. If it fails, a second call moves the
  /// rest.
  ///
  /// @param target null for the segments' own disks
  public void move(
      Snapshot snapshot,
      List<Table> leaves,
      @Nullable Tablespace target,
      Cancellation cancellation) {
    var _ = askAll(snapshot, new Request.Move(leaves, target), cancellation);
  }

  /// Removes from tables without partitions the rows that no open snapshot sees.
  ///
  /// @param full whether to write all their parts anew
  public void vacuum(
      Snapshot snapshot, List<Table> leaves, boolean full, Cancellation cancellation) {
    node.tidy();
    var _ = askAll(snapshot, new Request.Vacuum(leaves, full), cancellation);
  }

  /// Sorts the stored rows of tables without partitions.
  ///
  /// @param columnIds empty for each table's own sort key
  public void cluster(
      Snapshot snapshot, List<Table> leaves, List<Integer> columnIds, Cancellation cancellation) {
    node.tidy();
    var _ = askAll(snapshot, new Request.Sort(leaves, columnIds), cancellation);
  }

  /// Starts each shard's log afresh, so that a restart has nothing to replay.
  public void checkpoint(Snapshot snapshot, Cancellation cancellation) {
    var _ = askAll(snapshot, new Request.Checkpoint(), cancellation);
  }

  /// Removes the data of the dropped tables that no open snapshot has, without waiting for the
  /// background work that does so too.
  public void collect(Snapshot snapshot) {
    outcomes.catchUp();
    node.tidy();
    var _ = askAll(snapshot, new Request.Collect(), new Cancellation());
  }

  private <R extends Record> List<R> askAll(
      Snapshot snapshot, Request<R> request, Cancellation cancellation) {
    return Fanout.map(
        snapshot.shardMap().segments(),
        cancellation,
        segment -> segments.of(segment).call(request, cancellation));
  }

  @Override
  public void close() {
    outcomes.close();
  }
}
