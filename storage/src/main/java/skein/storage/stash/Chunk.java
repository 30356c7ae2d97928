package skein.storage.stash;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import skein.core.catalog.Column;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.DenseColumn;
import skein.storage.part.Layout;
import skein.storage.part.StoredRows;

/// [StashedRows] in memory, decoded at first use.
public final class Chunk implements StoredRows {
  /// The objects around a column, which outweigh the values of a single row.
  private static final int COLUMN_OVERHEAD_BYTES = 160;

  private final StashedRows stored;
  private final long sizeBytes;
  private final Supplier<List<Vector>> vectors;

  public Chunk(StashedRows stored) {
    this.stored = stored;
    sizeBytes =
        stored.decodedBytes()
            + stored.blocks().stream()
                .mapToLong(block -> block.length + COLUMN_OVERHEAD_BYTES)
                .sum();
    vectors = Suppliers.memoize(this::decode);
  }

  public StashedRows stored() {
    return stored;
  }

  @Override
  public long id() {
    return stored.id();
  }

  @Override
  public long rowCount() {
    return stored.rowCount();
  }

  @Override
  public long decodedBytes() {
    return stored.decodedBytes();
  }

  @Override
  public Layout layout() {
    return stored.layout();
  }

  /// The memory held, encoded and decoded.
  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public void copyTo(Consumer<Batch> sink, long timestamp) {
    var columns = new ArrayList<>(vectors.get());
    columns.add(StoredRows.stamps(stored.rowCount(), timestamp));
    sink.accept(new Batch(stored.rowCount(), columns));
  }

  Vector read(Column column) {
    int index = layout().indexOf(column.id());
    return index < 0
        ? DenseColumn.allNull(column.type(), stored.rowCount()).toVector()
        : vectors.get().get(index);
  }

  private List<Vector> decode() {
    var decoded = new ArrayList<Vector>();
    for (SqlType type : layout().types()) {
      decoded.add(BlockCodec.decode(stored.blocks().get(decoded.size()), type, stored.rowCount()));
    }
    return decoded;
  }
}
