package skein.segment.shard;

import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.plan.PlanNode;
import skein.engine.fragment.WriteSink;
import skein.engine.function.ConstraintFunctions;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Workers;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.FixedVector;
import skein.engine.vector.RowSplitter;
import skein.engine.vector.Rows;
import skein.storage.Insertion;

/// Checks inserted rows, hands each to its shard and partition, and passes them on.
final class InsertSink implements WriteSink {
  /// Positions among the router's leaves and the segment's shards.
  private record Place(int leaf, int shard) {}

  private final PlanNode.Insert insert;
  private final List<Shards.Local> shards;
  private final WriteScope scope;
  private final QueryContext context;
  private final BatchSink downstream;
  private final @Nullable BatchSink copies;
  private final PartitionRouter partitions;
  private final boolean isCopy;
  private final Map<Place, Insertion> insertions = new ConcurrentHashMap<>();

  /// @param copies takes the stored rows with their ids, if other segments hold the table too
  InsertSink(
      PlanNode.Insert insert,
      List<Shards.Local> shards,
      WriteScope scope,
      QueryContext context,
      BatchSink downstream,
      @Nullable BatchSink copies) {
    this.insert = insert;
    this.shards = shards;
    this.scope = scope;
    this.context = context;
    this.downstream = downstream;
    this.copies = copies;
    this.partitions = new PartitionRouter(insert.target(), insert.family(), context.settings());
    this.isCopy = scope.isCopy(insert.target());
  }

  @Override
  public Writer open() {
    return new Router();
  }

  @Override
  public void complete() {
    Cancellation cancellation = context.cancellation();
    List<Insertion> all = List.copyOf(insertions.values());
    Workers.run(
        context,
        all.size(),
        index -> {
          if (isCopy) {
            all.get(index).completeCopy();
          } else {
            all.get(index)
                .complete(
                    scope.snapshot(),
                    insert.arbiters().keys(),
                    scope.waiter(cancellation),
                    cancellation);
          }
        });
  }

  private Insertion insertion(Place place) {
    return insertions.computeIfAbsent(
        place,
        _ ->
            scope
                .in(shards.get(place.shard()))
                .insert(partitions.leaves().get(place.leaf()), scope.command()));
  }

  /// A table that was attached as a partition keeps its own order of columns. Row ids stay last.
  private Batch inOrderOf(Table leaf, Batch batch) {
    List<Column> given = insert.target().columns();
    var columns = new ArrayList<>(batch.columns());
    for (int index = 0; index < given.size(); index++) {
      int wanted = leaf.columns().get(index).id();
      if (given.get(index).id() != wanted) {
        columns.set(index, batch.column(insert.target().indexOf(wanted)));
      }
    }
    return new Batch(batch.rowCount(), columns);
  }

  private static void checkNotNull(Table leaf, Batch batch, int[] rows, int count) {
    for (int index = 0; index < leaf.columns().size(); index++) {
      Column column = leaf.columns().get(index);
      boolean[] nulls = column.notNull() ? batch.column(index).nulls() : null;
      for (int position = 0; nulls != null && position < count; position++) {
        if (nulls[rows[position]]) {
          throw ConstraintFunctions.nullValue(column.name(), leaf.name().name());
        }
      }
    }
  }

  private final class Router implements Writer {
    private final ShardRouter shardRouter =
        new ShardRouter(insert.target(), shards, scope.shardCount());
    private final RowSplitter byLeaf = new RowSplitter(partitions.leaves().size());
    private final RowSplitter byShard = new RowSplitter(shards.size());
    private final Map<Place, Insertion.Writer> writers = new HashMap<>();
    private final Follower next = new Follower(downstream);
    private final @Nullable Follower replicas = copies == null ? null : new Follower(copies);
    private final BatchBuffer buffer = new BatchBuffer();
    private int[] chosen = new int[0];
    private int[] leafOfRow = new int[0];
    private int[] shardOfRow = new int[0];

    @Override
    public boolean accept(Batch batch) {
      if (leafOfRow.length < batch.rowCount()) {
        chosen = new int[batch.rowCount()];
        leafOfRow = new int[batch.rowCount()];
        shardOfRow = new int[batch.rowCount()];
      }
      Batch rows = isCopy ? batch : rowsToStore(batch);
      if (rows.rowCount() > 0 && replicas != null) {
        rows = withIds(rows);
        replicas.pass(rows);
      }
      if (rows.rowCount() > 0) {
        store(rows);
      }
      next.pass(batch);
      return true;
    }

    private Batch rowsToStore(Batch batch) {
      var rows =
          new Batch(batch.rowCount(), batch.columns().subList(0, insert.target().columns().size()));
      if (insert.onlyIf() == null) {
        return rows;
      }
      var wanted = (FixedVector) batch.column(insert.onlyIf());
      int count = 0;
      for (int row = 0; row < batch.rowCount(); row++) {
        chosen[count] = row;
        count += !wanted.isNull(row) && wanted.values()[row] != 0 ? 1 : 0;
      }
      return count == batch.rowCount() ? rows : buffer.pick(rows, Rows.of(chosen, count));
    }

    private Batch withIds(Batch rows) {
      // The shard must know of the transaction before it gives out ids for it.
      scope.in(shards.getFirst());
      long first = shards.getFirst().store().reserveRowIds(rows.rowCount());
      var columns = new ArrayList<>(rows.columns());
      columns.add(FixedVector.of(LongStream.range(first, first + rows.rowCount()).toArray()));
      return new Batch(rows.rowCount(), columns);
    }

    private void store(Batch batch) {
      partitions.route(batch, leafOfRow);
      shardRouter.route(batch, shardOfRow);
      byLeaf.split(
          batch.rowCount(), leafOfRow, (leaf, rows, count) -> store(leaf, batch, rows, count));
    }

    private void store(int leaf, Batch inTargetOrder, int[] rows, int count) {
      Table table = partitions.leaves().get(leaf);
      Batch batch = inOrderOf(table, inTargetOrder);
      checkNotNull(table, batch, rows, count);
      scope.wrote(table, count);
      byShard.split(
          rows,
          count,
          shardOfRow,
          (shard, own, ownCount) -> writer(new Place(leaf, shard)).write(batch, own, ownCount));
    }

    private Insertion.Writer writer(Place place) {
      return writers.computeIfAbsent(place, _ -> insertion(place).writer(context.memory()));
    }

    @Override
    public void finish() {
      writers.values().forEach(Insertion.Writer::finish);
      if (replicas != null) {
        replicas.finish();
      }
      next.finish();
    }
  }
}
