package skein.engine.vector;

import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;

/// The values of one column in a [Batch]. Its arrays may be longer than the batch. What a NULL row
/// holds is unspecified, but safe to read.
public sealed interface Vector permits FixedVector, BytesVector {
  /// Null if no row is NULL.
  boolean @Nullable [] nulls();

  default boolean isNull(int row) {
    boolean[] nulls = nulls();
    return nulls != null && nulls[row];
  }

  /// One value as an object; not for loops over many rows.
  @Nullable Datum get(int row);

  /// An estimate of the memory that a copy of the first `rowCount` rows takes.
  long sizeBytes(int rowCount);
}
