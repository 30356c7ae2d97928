package skein.segment.shard;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.type.SqlType;
import skein.engine.hash.DistributionHash;
import skein.engine.vector.Batch;

/// Finds which of a segment's shards takes each inserted row. For one thread.
final class ShardRouter {
  private static final int ELSEWHERE = -1;

  private final Table table;
  private final int localCount;

  /// For each shard of the cluster, its position among the segment's, or [#ELSEWHERE].
  private final int[] positions;

  /// The positions of the distribution key's columns; none if any shard may take any row.
  private final List<Integer> keys;

  private final List<SqlType> keyTypes;
  private int turn;

  ShardRouter(Table table, List<Shards.Local> local, int shardCount) {
    this.table = table;
    this.localCount = local.size();
    this.turn = ThreadLocalRandom.current().nextInt(localCount);
    keys =
        table.distribution() instanceof Distribution.Hashed(var columnIds) && shardCount > 1
            ? columnIds.stream().map(table::indexOf).toList()
            : List.of();
    keyTypes = Lists.transform(keys, key -> table.columns().get(key).type());
    positions = new int[shardCount];
    Arrays.fill(positions, ELSEWHERE);
    for (int position = 0; !keys.isEmpty() && position < localCount; position++) {
      positions[local.get(position).id()] = position;
    }
  }

  /// Writes each row's position among the segment's shards.
  void route(Batch batch, int[] shardOfRow) {
    if (keys.isEmpty()) {
      turn = (turn + 1) % localCount;
      Arrays.fill(shardOfRow, 0, batch.rowCount(), turn);
      return;
    }
    DistributionHash.shards(keyTypes, batch.select(keys), positions.length, shardOfRow);
    for (int row = 0; row < batch.rowCount(); row++) {
      shardOfRow[row] = positions[shardOfRow[row]];
      // Stored here, the row would be missed by every lookup and co-located join.
      checkState(
          shardOfRow[row] != ELSEWHERE, "a row of %s reached the wrong segment", table.name());
    }
  }
}
