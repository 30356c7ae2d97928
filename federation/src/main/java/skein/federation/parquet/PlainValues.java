package skein.federation.parquet;

import static java.util.Objects.requireNonNull;
import static skein.federation.parquet.ParquetTypes.FIXED_BYTES;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// The values that a chunk spells out, in order: its dictionary, then those of its plain pages.
/// Rows refer to them by number.
sealed interface PlainValues {
  static PlainValues of(SqlType type, PrimitiveTypeName physical) {
    return type.kind().isBytes() ? new Strings(physical) : new Numbers(physical);
  }

  int size();

  /// Appends `count` values in Parquet's plain encoding.
  void read(ByteBuffer page, int count);

  /// The vector whose rows are the values with the given numbers. A NULL row has the number 0.
  Vector select(int[] numbers, int rowCount, boolean @Nullable [] nulls);

  final class Strings implements PlainValues {
    private final boolean fixedLength;
    private BytesPool pool = new BytesPool(0, 0);

    private Strings(PrimitiveTypeName physical) {
      fixedLength = physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    }

    @Override
    public int size() {
      return pool.size();
    }

    @Override
    public void read(ByteBuffer page, int count) {
      if (pool.size() == 0) {
        // Most chunks spell out one page, and then the pool wastes none of the cache.
        pool = new BytesPool(count, page.remaining() - (fixedLength ? 0 : count * Integer.BYTES));
      }
      for (int value = 0; value < count; value++) {
        int length = fixedLength ? FIXED_BYTES : page.getInt();
        int start = page.arrayOffset() + page.position();
        pool.add(page.array(), start, start + length);
        page.position(page.position() + length);
      }
    }

    @Override
    public Vector select(int[] numbers, int rowCount, boolean @Nullable [] nulls) {
      if (pool.size() == 0) {
        pool.add(Bytes.EMPTY);
      }
      return new BytesVector(pool, numbers, nulls);
    }
  }

  final class Numbers implements PlainValues {
    private final PrimitiveTypeName physical;
    private long[] lows = new long[1];
    private long @Nullable [] highs;
    private int size;

    private Numbers(PrimitiveTypeName physical) {
      this.physical = physical;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public void read(ByteBuffer page, int count) {
      int first = size;
      size += count;
      long[] out = Arrays.copyOf(lows, Math.max(1, size));
      lows = out;
      int start = page.position();
      switch (physical) {
        case BOOLEAN -> {
          for (int i = 0; i < count; i++) {
            out[first + i] = (page.get(start + i / 8) >> (i % 8)) & 1;
          }
        }
        case INT32 -> {
          for (int i = 0; i < count; i++) {
            out[first + i] = page.getInt(start + i * Integer.BYTES);
          }
        }
        case FLOAT -> {
          for (int i = 0; i < count; i++) {
            out[first + i] = Double.doubleToRawLongBits(page.getFloat(start + i * Float.BYTES));
          }
        }
        case INT64, DOUBLE -> page.asLongBuffer().get(out, first, count);
        case FIXED_LEN_BYTE_ARRAY -> readWide(page.order(ByteOrder.BIG_ENDIAN), first);
        case BINARY, INT96 ->
            throw new IllegalStateException("no number is written as " + physical);
      }
    }

    private void readWide(ByteBuffer page, int first) {
      highs = highs == null ? new long[lows.length] : Arrays.copyOf(highs, lows.length);
      for (int value = first; value < size; value++) {
        highs[value] = page.getLong();
        lows[value] = page.getLong();
      }
    }

    @Override
    public Vector select(int[] numbers, int rowCount, boolean @Nullable [] nulls) {
      long[] wide = highs;
      boolean fitsLong =
          wide == null || IntStream.range(0, size).allMatch(i -> wide[i] == lows[i] >> 63);
      return new FixedVector(
          gather(lows, numbers, rowCount),
          fitsLong ? null : gather(requireNonNull(wide), numbers, rowCount),
          nulls);
    }

    private static long[] gather(long[] values, int[] numbers, int rowCount) {
      var rows = new long[rowCount];
      for (int row = 0; row < rowCount; row++) {
        rows[row] = values[numbers[row]];
      }
      return rows;
    }
  }
}
