package skein.engine.vector;

import org.jspecify.annotations.Nullable;
import skein.core.value.Int128;

/// Values of any type that is not held as bytes.
///
/// @param values the low 64 bits
/// @param highs the high 64 bits, or null if every value fits a long
public record FixedVector(long[] values, long @Nullable [] highs, boolean @Nullable [] nulls)
    implements Vector {
  public static FixedVector of(long... values) {
    return new FixedVector(values, null, null);
  }

  public long high(int row) {
    return highs == null ? values[row] >> 63 : highs[row];
  }

  public Int128 wide(int row) {
    return new Int128(high(row), values[row]);
  }

  @Override
  public @Nullable Int128 get(int row) {
    return isNull(row) ? null : wide(row);
  }

  @Override
  public long sizeBytes(int rowCount) {
    return rowCount * ((highs == null ? 8L : 16L) + (nulls == null ? 0 : 1));
  }
}
