package skein.storage.stash;

import java.util.ArrayList;
import java.util.List;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;
import skein.storage.part.Layout;

/// One small write to one table, as the log holds it.
///
/// @param blocks one for each field of the layout, encoded as in a part
public record StashedRows(
    long id, Layout layout, int rowCount, long decodedBytes, List<byte[]> blocks) {

  /// @param rows at most a row group of them
  public static StashedRows of(long id, Layout layout, Batch rows) {
    var blocks = new ArrayList<byte[]>();
    for (SqlType type : layout.types()) {
      var column = DenseColumn.of(type, rows.column(blocks.size()), rows.rowCount());
      blocks.add(BlockCodec.encode(column, layout.compression()));
    }
    return new StashedRows(id, layout, rows.rowCount(), rows.sizeBytes(), blocks);
  }
}
