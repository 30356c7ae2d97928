package skein.storage.encoding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A growing run of bytes. Numbers are little-endian.
public final class ByteOutput {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private byte[] data;
  private int size;

  public ByteOutput(int expectedBytes) {
    data = new byte[expectedBytes];
  }

  public void writeByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  public void writeInt(int value) {
    writeLowBytes(value, Integer.BYTES);
  }

  /// Writes the `count` least significant bytes of `value`.
  void writeLowBytes(long value, int count) {
    LONGS.set(reserve(Long.BYTES), size, value);
    size += count;
  }

  /// Writes seven bits to a byte, so that small numbers are short.
  public void writeUnsigned(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      writeByte((int) rest | 0x80);
    }
    writeByte((int) rest);
  }

  public void writeSigned(long value) {
    writeUnsigned(value << 1 ^ value >> 63);
  }

  public void write(byte[] source, int start, int end) {
    System.arraycopy(source, start, reserve(end - start), size, end - start);
    size += end - start;
  }

  /// Writes the length, then the bytes.
  public void writeSized(byte[] bytes) {
    writeUnsigned(bytes.length);
    write(bytes, 0, bytes.length);
  }

  public int size() {
    return size;
  }

  public byte[] toArray() {
    return Arrays.copyOf(data, size);
  }

  /// The array itself, with room for `count` bytes after [#size].
  byte[] reserve(int count) {
    if (count > data.length - size) {
      long needed = (long) size + count;
      if (needed > MAX_BYTES) {
        throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a stored block cannot exceed 2 GB");
      }
      data = Arrays.copyOf(data, Math.clamp(2L * data.length, (int) needed, MAX_BYTES));
    }
    return data;
  }

  /// Drops bytes, or keeps those that were written into the [#reserve]d array.
  void resize(int newSize) {
    size = newSize;
  }
}
