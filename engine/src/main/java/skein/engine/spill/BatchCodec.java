package skein.engine.spill;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// A batch as bytes that only this process reads. Each column is a byte of flags, its NULLs if it
/// has any, and then its arrays as they are.
final class BatchCodec {
  private static final int HAS_NULLS = 1;
  private static final int HAS_HIGHS = 2;
  private static final int IS_BYTES = 4;

  private BatchCodec() {}

  static ByteBuffer encode(Batch batch) {
    int count = batch.rowCount();
    long bound = Integer.BYTES + batch.sizeBytes() + batch.columns().size();
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(bound)).order(ByteOrder.nativeOrder());
    out.putInt(batch.columns().size());
    for (Vector column : batch.columns()) {
      boolean[] nulls = column.nulls();
      int layout =
          switch (column) {
            case BytesVector _ -> IS_BYTES;
            case FixedVector fixed -> fixed.highs() == null ? 0 : HAS_HIGHS;
          };
      out.put((byte) (layout | (nulls == null ? 0 : HAS_NULLS)));
      for (int row = 0; nulls != null && row < count; row++) {
        out.put((byte) (nulls[row] ? 1 : 0));
      }
      switch (column) {
        case BytesVector text -> writeText(text, count, out);
        case FixedVector(long[] values, long[] highs, _) -> {
          writeLongs(values, count, out);
          if (highs != null) {
            writeLongs(highs, count, out);
          }
        }
      }
    }
    return out.flip();
  }

  static Batch decode(ByteBuffer bytes, int count) {
    ByteBuffer in = bytes.order(ByteOrder.nativeOrder());
    var columns = new Vector[in.getInt()];
    for (int column = 0; column < columns.length; column++) {
      int flags = in.get();
      boolean[] nulls = (flags & HAS_NULLS) == 0 ? null : new boolean[count];
      for (int row = 0; nulls != null && row < count; row++) {
        nulls[row] = in.get() != 0;
      }
      columns[column] =
          (flags & IS_BYTES) != 0
              ? readText(in, count, nulls)
              : new FixedVector(
                  readLongs(in, count),
                  (flags & HAS_HIGHS) == 0 ? null : readLongs(in, count),
                  nulls);
    }
    return new Batch(count, Arrays.asList(columns));
  }

  private static void writeLongs(long[] values, int count, ByteBuffer out) {
    out.asLongBuffer().put(values, 0, count);
    out.position(out.position() + count * Long.BYTES);
  }

  private static long[] readLongs(ByteBuffer in, int count) {
    var values = new long[count];
    in.asLongBuffer().get(values);
    in.position(in.position() + count * Long.BYTES);
    return values;
  }

  private static void writeText(BytesVector text, int count, ByteBuffer out) {
    int[] offsets = text.pool().offsets();
    int[] entries = text.entries();
    for (int row = 0, end = 0; row < count; row++) {
      end += offsets[entries[row] + 1] - offsets[entries[row]];
      out.putInt(end);
    }
    for (int row = 0; row < count; row++) {
      int start = offsets[entries[row]];
      out.put(text.pool().data(), start, offsets[entries[row] + 1] - start);
    }
  }

  private static BytesVector readText(ByteBuffer in, int count, boolean @Nullable [] nulls) {
    var offsets = new int[count + 1];
    in.asIntBuffer().get(offsets, 1, count);
    var data = new byte[offsets[count]];
    in.position(in.position() + count * Integer.BYTES).get(data);
    return new BytesVector(
        new BytesPool(data, offsets, count), IntStream.range(0, count).toArray(), nulls);
  }
}
