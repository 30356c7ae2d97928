package skein.engine.vector;

import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;

/// Byte strings laid end to end. One thread appends, and an entry never changes, so what is known
/// about an entry can be remembered by the pool's identity.
public final class BytesPool {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private byte[] data;
  private int[] offsets;
  private int size;

  public BytesPool(int expectedEntries, int expectedBytes) {
    this(new byte[expectedBytes], new int[expectedEntries + 1], 0);
  }

  /// Takes over the arrays: entry `i` is `data` from `offsets[i]` up to `offsets[i + 1]`.
  public BytesPool(byte[] data, int[] offsets, int size) {
    this.data = data;
    this.offsets = offsets;
    this.size = size;
  }

  /// Returns the new entry's number.
  public int add(byte[] source, int start, int end) {
    int used = offsets[size];
    int length = end - start;
    if (length > data.length - used || size + 1 == offsets.length) {
      grow(length);
    }
    System.arraycopy(source, start, data, used, length);
    offsets[size + 1] = used + length;
    return size++;
  }

  public int add(Bytes value) {
    return add(value.data(), value.start(), value.end());
  }

  private void grow(int length) {
    long needed = (long) offsets[size] + length;
    if (needed > MAX_BYTES) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "the text of one column exceeds the 2 GB that an operator can hold");
    }
    if (needed > data.length) {
      data = Arrays.copyOf(data, Math.clamp(2L * data.length, (int) needed, MAX_BYTES));
    }
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * offsets.length);
    }
  }

  public Bytes get(int entry) {
    return new Bytes(data, offsets[entry], offsets[entry + 1]);
  }

  public int size() {
    return size;
  }

  /// Valid until the next [#add].
  public byte[] data() {
    return data;
  }

  /// Valid until the next [#add].
  public int[] offsets() {
    return offsets;
  }

  public long sizeBytes() {
    return data.length + 4L * offsets.length;
  }
}
