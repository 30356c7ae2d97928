package skein.engine.scan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.value.Datum;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.FixedVector;

/// The row group that a worker is scanning. A block is fetched when it is first needed, so a column
/// costs nothing where no row passes.
final class GroupCursor {
  private final RowGroup group;
  private final List<Column> columns;
  private final int segmentId;
  private final long @Nullable [] liveRows;
  private final @Nullable Block[] blocks;

  GroupCursor(RowGroup group, List<Column> columns, int segmentId) {
    this.group = group;
    this.columns = columns;
    this.segmentId = segmentId;
    this.liveRows = group.liveRows();
    this.blocks = new Block[columns.size()];
  }

  long @Nullable [] liveRows() {
    return liveRows;
  }

  int rowCount() {
    return group.rowCount();
  }

  RowGroup.Bounds bounds(int column) {
    if (isSegmentId(column)) {
      return new RowGroup.Bounds(Datum.of(segmentId), Datum.of(segmentId), 0);
    }
    RowGroup.Bounds bounds = group.bounds(columns.get(column));
    return bounds == null ? new RowGroup.Bounds(null, null, BoundsJudge.UNKNOWN_NULLS) : bounds;
  }

  void prefetch(BitSet needed) {
    var stored = new ArrayList<Column>();
    for (int column = needed.nextSetBit(0); column >= 0; column = needed.nextSetBit(column + 1)) {
      if (!isSegmentId(column)) {
        stored.add(columns.get(column));
      }
    }
    group.prefetch(stored);
  }

  Block block(int column) {
    Block block = blocks[column];
    if (block == null) {
      block = isSegmentId(column) ? segmentIds() : group.read(columns.get(column));
      blocks[column] = block;
    }
    return block;
  }

  private boolean isSegmentId(int column) {
    return columns.get(column).id() == Column.SEGMENT_ID.id();
  }

  private Block segmentIds() {
    long[] ids = new long[rowCount()];
    Arrays.fill(ids, segmentId);
    return Block.of(FixedVector.of(ids), ids.length);
  }
}
