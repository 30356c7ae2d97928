package skein.engine.arrow;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Copies bits between our two vector layouts and Arrow's, whatever they mean.
final class ArrowBuffers {
  private static final int WIDE_BYTES = 16;

  private ArrowBuffers() {}

  /// Gives `target` fresh buffers that hold the first `count` rows of `source`. Integers are cut to
  /// the target's width.
  static void write(Vector source, int count, FieldVector target) {
    switch (source) {
      case FixedVector fixed -> writeFixed(fixed, count, (BaseFixedWidthVector) target);
      case BytesVector bytes -> writeBytes(bytes, count, (BaseVariableWidthVector) target);
    }
    var validity = new byte[Math.ceilDiv(count, Byte.SIZE)];
    Arrays.fill(validity, (byte) -1);
    boolean[] nulls = source.nulls();
    for (int row = 0; nulls != null && row < count; row++) {
      validity[row >> 3] ^= (byte) (nulls[row] ? 1 << (row & 7) : 0);
    }
    if (count % Byte.SIZE != 0) {
      validity[validity.length - 1] &= (byte) ((1 << (count % Byte.SIZE)) - 1);
    }
    target.getValidityBuffer().setBytes(0, validity);
    target.setValueCount(count);
  }

  private static void writeFixed(FixedVector source, int count, BaseFixedWidthVector target) {
    target.allocateNew(count);
    long[] values = source.values();
    ArrowBuf data = target.getDataBuffer();
    if (target instanceof BitVector) {
      var bits = new byte[Math.ceilDiv(count, Byte.SIZE)];
      for (int row = 0; row < count; row++) {
        bits[row >> 3] |= (byte) ((values[row] & 1) << (row & 7));
      }
      data.setBytes(0, bits);
    } else {
      writeIntegers(
          source, count, target.getTypeWidth(), view(data, (long) count * target.getTypeWidth()));
    }
    // What a NULL row holds may be another row's value, which the reader must not see.
    boolean[] nulls = source.nulls();
    for (int row = 0; nulls != null && row < count; row++) {
      if (nulls[row] && target instanceof BitVector bits) {
        bits.set(row, 0);
      } else if (nulls[row]) {
        data.setZero((long) row * target.getTypeWidth(), target.getTypeWidth());
      }
    }
  }

  private static void writeIntegers(FixedVector source, int count, int width, ByteBuffer out) {
    long[] values = source.values();
    switch (width) {
      case Short.BYTES -> {
        for (int row = 0; row < count; row++) {
          out.putShort(row * Short.BYTES, (short) values[row]);
        }
      }
      case Integer.BYTES -> {
        for (int row = 0; row < count; row++) {
          out.putInt(row * Integer.BYTES, (int) values[row]);
        }
      }
      case Long.BYTES -> out.asLongBuffer().put(values, 0, count);
      default -> {
        for (int row = 0; row < count; row++) {
          out.putLong(row * WIDE_BYTES, values[row])
              .putLong(row * WIDE_BYTES + Long.BYTES, source.high(row));
        }
      }
    }
  }

  private static void writeBytes(BytesVector source, int count, BaseVariableWidthVector target) {
    int[] entries = source.entries();
    int[] starts = source.pool().offsets();
    var offsets = new int[count + 1];
    long size = 0;
    for (int row = 0; row < count; row++) {
      size += source.isNull(row) ? 0 : starts[entries[row] + 1] - starts[entries[row]];
      offsets[row + 1] = (int) size;
    }
    if (size > Integer.MAX_VALUE - Long.BYTES) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "the text of one column of a batch exceeds 2 GB");
    }
    target.allocateNew(size, Math.max(count, 1));
    view(target.getOffsetBuffer(), (count + 1L) * Integer.BYTES).asIntBuffer().put(offsets);
    ByteBuffer out = view(target.getDataBuffer(), size);
    // Rows that follow each other in the pool are copied together.
    int runStart = 0;
    int runEnd = 0;
    for (int row = 0; row < count; row++) {
      int length = offsets[row + 1] - offsets[row];
      if (length > 0 && starts[entries[row]] != runEnd) {
        out.put(source.pool().data(), runStart, runEnd - runStart);
        runStart = starts[entries[row]];
        runEnd = runStart;
      }
      runEnd += length;
    }
    out.put(source.pool().data(), runStart, runEnd - runStart);
    target.setLastSet(count - 1);
  }

  /// Reads values of 1 to 16 bytes as signed integers. NULL rows hold 0.
  static FixedVector readFixed(BaseFixedWidthVector source, int count) {
    int width = source.getTypeWidth();
    ByteBuffer in = view(source.getDataBuffer(), (long) count * width);
    var values = new long[count];
    switch (width) {
      case Byte.BYTES -> Arrays.setAll(values, row -> in.get(row));
      case Short.BYTES -> Arrays.setAll(values, row -> in.getShort(row * Short.BYTES));
      case Integer.BYTES -> {
        for (int row = 0; row < count; row++) {
          values[row] = in.getInt(row * Integer.BYTES);
        }
      }
      case Long.BYTES -> in.asLongBuffer().get(values);
      default -> {
        for (int row = 0; row < count; row++) {
          values[row] = in.getLong(row * WIDE_BYTES);
        }
      }
    }
    boolean[] nulls = readNulls(source, count);
    for (int row = 0; nulls != null && row < count; row++) {
      values[row] = nulls[row] ? 0 : values[row];
    }
    return new FixedVector(
        values, width == WIDE_BYTES ? readHighs(in, values, nulls) : null, nulls);
  }

  private static long @Nullable [] readHighs(
      ByteBuffer in, long[] values, boolean @Nullable [] nulls) {
    var highs = new long[values.length];
    long beyondLong = 0;
    for (int row = 0; row < values.length; row++) {
      highs[row] = (nulls != null && nulls[row]) ? 0 : in.getLong(row * WIDE_BYTES + Long.BYTES);
      beyondLong |= highs[row] ^ (values[row] >> 63);
    }
    return beyondLong == 0 ? null : highs;
  }

  static BytesVector readBytes(BaseVariableWidthVector source, int count) {
    var offsets = new int[count + 1];
    if (count > 0) {
      view(source.getOffsetBuffer(), (count + 1L) * Integer.BYTES).asIntBuffer().get(offsets);
    }
    var entries = new int[count];
    for (int row = 0; row < count; row++) {
      entries[row] = row;
      if (offsets[row] < 0 || offsets[row + 1] < offsets[row]) {
        throw malformed("its offsets do not rise");
      }
    }
    ByteBuffer in = view(source.getDataBuffer(), offsets[count]);
    var data = new byte[offsets[count]];
    in.get(data);
    return new BytesVector(new BytesPool(data, offsets, count), entries, readNulls(source, count));
  }

  private static boolean @Nullable [] readNulls(FieldVector source, int count) {
    if (source.getNullCount() == 0) {
      return null;
    }
    ByteBuffer validity = view(source.getValidityBuffer(), Math.ceilDiv(count, Byte.SIZE));
    var nulls = new boolean[count];
    for (int row = 0; row < count; row++) {
      nulls[row] = (validity.get(row >> 3) >> (row & 7) & 1) == 0;
    }
    return nulls;
  }

  private static ByteBuffer view(ArrowBuf buffer, long length) {
    if (length < 0 || length > Math.min(buffer.capacity(), Integer.MAX_VALUE)) {
      throw malformed("a buffer is too short for its rows");
    }
    return buffer.nioBuffer(0, (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }

  static SqlError malformed(String reason) {
    return SqlError.of(SqlState.PROTOCOL_VIOLATION, "malformed Arrow column: %s", reason);
  }
}
