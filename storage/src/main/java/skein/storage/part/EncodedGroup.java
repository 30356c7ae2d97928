package skein.storage.part;

import java.util.ArrayList;
import java.util.List;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.engine.block.RowGroup.Bounds;
import skein.engine.hash.DistinctSketch;
import skein.engine.vector.Batch;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;

/// A row group that is ready to be appended to a part. Making one is the costly step of a load, and
/// needs no lock.
record EncodedGroup(int rowCount, long decodedBytes, List<EncodedBlock> blocks) {
  /// @param bytes empty if the values are in a cold object
  record EncodedBlock(byte[] bytes, Bounds bounds, DistinctSketch sketch) {
    static EncodedBlock of(DenseColumn column, Compression compression) {
      Bounds bounds = Summaries.bounds(column);
      return new EncodedBlock(
          BlockCodec.encode(column, compression), bounds, Summaries.sketch(column, bounds));
    }
  }

  static EncodedGroup of(Layout layout, Batch rows) {
    var blocks = new ArrayList<EncodedBlock>();
    for (SqlType type : layout.types()) {
      var column = DenseColumn.of(type, rows.column(blocks.size()), rows.rowCount());
      blocks.add(EncodedBlock.of(column, layout.compression()));
    }
    return new EncodedGroup(rows.rowCount(), rows.sizeBytes(), blocks);
  }
}
