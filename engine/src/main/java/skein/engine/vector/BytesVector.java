package skein.engine.vector;

import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.ValueOrder;

/// Values that are held as bytes, as numbers of entries in a pool. Filters and joins move only
/// these numbers, and a dictionary is simply a pool whose entries many rows share.
public record BytesVector(BytesPool pool, int[] entries, boolean @Nullable [] nulls)
    implements Vector {
  public Bytes bytes(int row) {
    return pool.get(entries[row]);
  }

  @Override
  public @Nullable Bytes get(int row) {
    return isNull(row) ? null : bytes(row);
  }

  /// The [ValueOrder#key]s of the rows from `from` up to `to`.
  public BytesVector keys(TypeKind kind, int from, int to) {
    var keys = new VectorBuilder(true, to - from);
    for (int row = from; row < to; row++) {
      keys.append(isNull(row) ? null : ValueOrder.key(kind, bytes(row)));
    }
    return (BytesVector) keys.build();
  }

  @Override
  public long sizeBytes(int rowCount) {
    int[] offsets = pool.offsets();
    long bytes = 8L * rowCount;
    for (int row = 0; row < rowCount; row++) {
      bytes += offsets[entries[row] + 1] - offsets[entries[row]];
    }
    return bytes;
  }
}
