package skein.storage.stash;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;
import skein.storage.part.Layout;

/// A [StashRun] as the log holds it.
///
/// @param layout null in the log's file if it is the same as before
/// @param blocks one for each field of the layout, encoded as in a part
public record StashedRows(@Nullable Layout layout, int rowCount, List<byte[]> blocks) {
  public static StashedRows of(StashRun run) {
    var blocks = new ArrayList<byte[]>();
    for (SqlType type : run.layout().types()) {
      var column = DenseColumn.of(type, run.rows().column(blocks.size()), run.rows().rowCount());
      blocks.add(BlockCodec.encode(column, Compression.LOW));
    }
    return new StashedRows(run.layout(), run.rows().rowCount(), blocks);
  }

  public StashRun toRun() {
    var columns = new ArrayList<Vector>();
    for (SqlType type : requireNonNull(layout).types()) {
      columns.add(BlockCodec.decode(blocks.get(columns.size()), type, rowCount));
    }
    return StashRun.of(layout, new Batch(rowCount, columns));
  }
}
