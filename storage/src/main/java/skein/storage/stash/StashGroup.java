package skein.storage.stash;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.VectorBuilder;
import skein.storage.encoding.DenseColumn;
import skein.storage.part.Summaries;

/// Neighboring chunks as one row group, so that a thousand small writes cost a scan one morsel.
public final class StashGroup implements RowGroup {
  private final List<Chunk> chunks;
  private final int rowCount;
  private final Map<Integer, Block> blocks = new ConcurrentHashMap<>();

  private StashGroup(List<Chunk> chunks, int rowCount) {
    this.chunks = chunks;
    this.rowCount = rowCount;
  }

  /// The rows of `chunks`, in order.
  public static List<StashGroup> of(List<Chunk> chunks) {
    var groups = new ArrayList<StashGroup>();
    for (int from = 0, to = 0; from < chunks.size(); from = to) {
      int rowCount = 0;
      do {
        rowCount += chunks.get(to++).stored().rowCount();
      } while (to < chunks.size() && rowCount + chunks.get(to).rowCount() <= MAX_ROWS);
      groups.add(new StashGroup(chunks.subList(from, to), rowCount));
    }
    return groups;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public @Nullable Bounds bounds(Column column) {
    return null;
  }

  @Override
  public Block read(Column column) {
    return blocks.computeIfAbsent(column.id(), _ -> Block.of(gather(column).toVector(), rowCount));
  }

  public TableStatistics statistics(List<Column> columns) {
    var statistics = new TreeMap<Integer, ColumnStatistics>();
    columns.forEach(column -> statistics.put(column.id(), Summaries.statistics(gather(column))));
    return new TableStatistics(rowCount, statistics);
  }

  private DenseColumn gather(Column column) {
    var all = new VectorBuilder(column.type(), rowCount);
    chunks.forEach(chunk -> all.append(chunk.read(column), 0, chunk.stored().rowCount()));
    return DenseColumn.of(column.type(), all.build(), rowCount);
  }
}
