package skein.storage.encoding;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import java.util.Objects;

/// Reads what a [ByteOutput] wrote. Bytes that end early or make no sense raise an
/// [IllegalArgumentException] or an [IndexOutOfBoundsException].
public final class ByteInput {
  private final byte[] data;
  private int position;

  public ByteInput(byte[] data) {
    this.data = data;
  }

  public int readByte() {
    return data[position++] & 0xFF;
  }

  public int readInt() {
    return (int) readLowBytes(Integer.BYTES);
  }

  long readLong() {
    return (long) ByteOutput.LONGS.get(data, skip(Long.BYTES));
  }

  long readLowBytes(int count) {
    long value = 0;
    for (int index = 0; index < count; index++) {
      value |= (long) readByte() << (Byte.SIZE * index);
    }
    return value;
  }

  public long readUnsigned() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new IllegalArgumentException("a number has more than 64 bits");
  }

  public long readSigned() {
    long value = readUnsigned();
    return value >>> 1 ^ -(value & 1);
  }

  /// An unsigned number that must not be above `limit`.
  public int readCount(int limit) {
    long count = readUnsigned();
    checkArgument(count >= 0 && count <= limit, "a count is %s, above %s", count, limit);
    return (int) count;
  }

  public byte[] read(int length) {
    int start = skip(length);
    return Arrays.copyOfRange(data, start, position);
  }

  public byte[] readSized() {
    return read(readCount(remaining()));
  }

  public int remaining() {
    return data.length - position;
  }

  /// Reads the same bytes from here on, without moving this input.
  ByteInput duplicate() {
    var copy = new ByteInput(data);
    copy.position = position;
    return copy;
  }

  byte[] array() {
    return data;
  }

  /// Returns where in [#array] the skipped bytes start.
  int skip(int length) {
    int start = Objects.checkFromIndexSize(position, length, data.length);
    position += length;
    return start;
  }
}
