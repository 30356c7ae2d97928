package skein.segment.shard;

import static com.google.common.base.Preconditions.checkState;

import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.engine.hash.DistributionHash;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.RowSplitter;
import skein.storage.ShardStore;
import skein.storage.ShardWriter;

/// Checks inserted rows and hands each to its shard and partition.
final class InsertSink implements BatchSink {
  private static final int ELSEWHERE = -1;

  private final Table target;
  private final PartitionRouter router;
  private final List<Shards.Local> shards;

  /// For each shard of the cluster, its position in [#shards], or [#ELSEWHERE].
  private final int[] positions;

  /// The positions of the distribution key's columns; none if any shard may take any row.
  private final List<Integer> keys;

  private final List<SqlType> keyTypes;
  private final Function<ShardStore, ShardWriter> transaction;
  private final Map<Long, Long> written;

  /// @param transaction asked at a worker's first row, so that a segment without rows has no part
  ///   in the commit
  InsertSink(
      PlanNode.Insert insert,
      List<Shards.Local> shards,
      int shardCount,
      Function<ShardStore, ShardWriter> transaction,
      Map<Long, Long> written,
      QueryContext context) {
    this.written = written;
    this.target = insert.target();
    this.router = new PartitionRouter(target, insert.family(), context.settings().zone());
    this.shards = shards;
    this.transaction = transaction;

    keys =
        target.distribution() instanceof Distribution.Hashed(var columnIds) && shardCount > 1
            ? columnIds.stream().map(target::indexOf).toList()
            : List.of();
    keyTypes = keys.stream().map(key -> target.columns().get(key).type()).toList();
    positions = new int[shardCount];
    Arrays.fill(positions, ELSEWHERE);
    for (int position = 0; !keys.isEmpty() && position < shards.size(); position++) {
      positions[shards.get(position).id()] = position;
    }
  }

  @Override
  public Writer open() {
    return new Router();
  }

  private static void checkNotNull(Table leaf, Batch batch, int[] rows, int count) {
    for (int index = 0; index < leaf.columns().size(); index++) {
      Column column = leaf.columns().get(index);
      boolean[] nulls = column.notNull() ? batch.column(index).nulls() : null;
      for (int position = 0; nulls != null && position < count; position++) {
        if (nulls[rows[position]]) {
          throw SqlError.of(
              SqlState.NOT_NULL_VIOLATION,
              "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
              column.name(),
              leaf.name().name());
        }
      }
    }
  }

  private final class Router implements Writer {
    private final RowSplitter byLeaf = new RowSplitter(router.leaves().size());
    private final RowSplitter byShard = new RowSplitter(shards.size());
    private final Map<Integer, ShardWriter> writers = new HashMap<>();

    private int[] leafOfRow = new int[0];
    private int[] shardOfRow = new int[0];
    private int turn = ThreadLocalRandom.current().nextInt(shards.size());

    @Override
    public boolean accept(Batch batch) {
      if (leafOfRow.length < batch.rowCount()) {
        leafOfRow = new int[batch.rowCount()];
        shardOfRow = new int[batch.rowCount()];
      }
      router.route(batch, leafOfRow);
      chooseShards(batch);
      byLeaf.split(
          batch.rowCount(),
          leafOfRow,
          (leaf, rows, count) -> write(router.leaves().get(leaf), batch, rows, count));
      return true;
    }

    private void chooseShards(Batch batch) {
      if (keys.isEmpty()) {
        turn = (turn + 1) % shards.size();
        Arrays.fill(shardOfRow, 0, batch.rowCount(), turn);
        return;
      }
      DistributionHash.shards(keyTypes, batch.select(keys), positions.length, shardOfRow);
      for (int row = 0; row < batch.rowCount(); row++) {
        shardOfRow[row] = positions[shardOfRow[row]];
        // Stored here, the row would be missed by every lookup and co-located join.
        checkState(
            shardOfRow[row] != ELSEWHERE, "a row of %s reached the wrong segment", target.name());
      }
    }

    private void write(Table leaf, Batch batch, int[] rows, int count) {
      checkNotNull(leaf, batch, rows, count);
      written.merge(leaf.id(), (long) count, Long::sum);
      byShard.split(
          rows,
          count,
          shardOfRow,
          (shard, own, ownCount) -> writer(shard).write(leaf, batch, own, ownCount));
    }

    private ShardWriter writer(int shard) {
      return writers.computeIfAbsent(shard, _ -> transaction.apply(shards.get(shard).store()));
    }

    @Override
    public void finish() {
      writers.values().forEach(ShardWriter::finish);
    }
  }
}
