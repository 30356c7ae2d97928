package skein.core.value;

import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Builds a value that is held as bytes, and refuses one that is too long before allocating it.
public final class TextBuilder {
  public static final int MAX_BYTES = 256 << 20;

  private byte[] data = Bytes.EMPTY.data();
  private int size;

  public TextBuilder(long expectedBytes) {
    reserve(expectedBytes);
  }

  public static void checkLength(long bytes) {
    if (bytes > MAX_BYTES) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a function's result would exceed %d MB",
          MAX_BYTES >> 20);
    }
  }

  public int size() {
    return size;
  }

  public void appendByte(int value) {
    reserve(1);
    data[size++] = (byte) value;
  }

  public void append(String text) {
    append(Bytes.of(text));
  }

  public void append(Bytes text) {
    append(text.data(), text.start(), text.end());
  }

  public void append(byte[] source, int start, int end) {
    reserve(end - start);
    System.arraycopy(source, start, data, size, end - start);
    size += end - start;
  }

  public void repeat(Bytes text, long count) {
    reserve(text.length() * count);
    for (long i = 0; i < count && text.length() > 0; i++) {
      append(text);
    }
  }

  public Bytes build() {
    return new Bytes(data, 0, size);
  }

  /// Starts over, which spoils what was built.
  void clear() {
    size = 0;
  }

  private void reserve(long bytes) {
    if (bytes > data.length - size) {
      checkLength(size + bytes);
      data = Arrays.copyOf(data, Math.clamp(2L * data.length, (int) (size + bytes), MAX_BYTES));
    }
  }
}
