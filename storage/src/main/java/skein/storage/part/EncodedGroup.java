package skein.storage.part;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.engine.block.RowGroup.Bounds;
import skein.engine.hash.DistinctSketch;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;

/// A row group that is ready to be appended to a part. Making one is the costly step of a load, and
/// needs no lock.
record EncodedGroup(int rowCount, long decodedBytes, List<EncodedBlock> blocks) {
  private static final byte[] NO_BYTES = {};

  /// @param bytes empty if the values are in a cold object, or are consecutive row ids
  record EncodedBlock(byte[] bytes, Bounds bounds, DistinctSketch sketch) {}

  /// @param rows have a column for each field
  static EncodedGroup of(Layout layout, Batch rows) {
    return of(layout, rows, column -> BlockCodec.encode(column, layout.compression()));
  }

  /// Leaves the values of the table's own columns to a cold object.
  static EncodedGroup cold(Layout layout, Batch rows) {
    return of(layout, rows, _ -> NO_BYTES);
  }

  private static EncodedGroup of(Layout layout, Batch rows, Function<DenseColumn, byte[]> encoder) {
    var blocks = new ArrayList<EncodedBlock>();
    for (Layout.Field field : layout.fields()) {
      var column = DenseColumn.of(field.type(), rows.column(blocks.size()), rows.rowCount());
      Bounds bounds = Summaries.bounds(column);
      blocks.add(
          field.isHidden()
              ? new EncodedBlock(encodeHidden(field, column), bounds, new DistinctSketch())
              : new EncodedBlock(encoder.apply(column), bounds, Summaries.sketch(column, bounds)));
    }
    return new EncodedGroup(rows.rowCount(), rows.sizeBytes(), blocks);
  }

  private static byte[] encodeHidden(Layout.Field field, DenseColumn column) {
    long[] values = ((FixedVector) column.values()).values();
    int consecutive = 1;
    while (consecutive < column.rowCount() && values[consecutive] == values[0] + consecutive) {
      consecutive++;
    }
    return field.id() == Column.ROW_ID.id() && consecutive == column.rowCount()
        ? NO_BYTES
        : BlockCodec.encode(column, Compression.LOW);
  }
}
