package skein.storage.part;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.engine.block.RowGroup.Bounds;
import skein.engine.hash.DistinctSketch;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;
import skein.storage.encoding.RowPages;

/// A row group that is ready to be appended to a part. Making one is the costly step of a load, and
/// needs no lock.
record EncodedGroup(
    int rowCount, long decodedBytes, List<EncodedBlock> blocks, List<RowPages.Page> pages) {
  private static final byte[] NO_BYTES = {};

  /// @param bytes empty if the values are in pages or a cold object, or are consecutive row ids
  record EncodedBlock(byte[] bytes, Bounds bounds, DistinctSketch sketch) {}

  /// @param rows have a column for each field
  static EncodedGroup of(Layout layout, Batch rows) {
    return switch (layout.orientation()) {
      case COLUMN ->
          of(
              layout,
              rows,
              (field, column) -> BlockCodec.encode(column, layout.compression(), field.encoding()),
              List.of());
      case ROW -> {
        List<Vector> own = rows.columns().subList(0, layout.columns().size());
        yield of(
            layout,
            rows,
            (_, _) -> NO_BYTES,
            layout.rowPages().encode(own, rows.rowCount(), layout.compression()));
      }
    };
  }

  /// Leaves the values of the table's own columns to a cold object.
  static EncodedGroup cold(Layout layout, Batch rows) {
    return of(layout, rows, (_, _) -> NO_BYTES, List.of());
  }

  private static EncodedGroup of(
      Layout layout,
      Batch rows,
      BiFunction<Layout.Field, DenseColumn, byte[]> encoder,
      List<RowPages.Page> pages) {
    var blocks = new ArrayList<EncodedBlock>();
    for (Layout.Field field : layout.fields()) {
      var column = DenseColumn.of(field.type(), rows.column(blocks.size()), rows.rowCount());
      Bounds bounds = Summaries.bounds(column);
      blocks.add(
          field.isHidden()
              ? new EncodedBlock(encodeHidden(field, column), bounds, new DistinctSketch())
              : new EncodedBlock(
                  encoder.apply(field, column), bounds, Summaries.sketch(column, bounds)));
    }
    return new EncodedGroup(rows.rowCount(), rows.sizeBytes(), blocks, pages);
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
