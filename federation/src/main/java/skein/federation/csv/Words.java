package skein.federation.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Compares eight bytes at a time. An array must go on for [#PADDING] bytes after the searched
/// ones.
final class Words {
  static final int PADDING = Long.BYTES;

  private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static long word(byte[] data, int offset) {
    return (long) WORDS.get(data, offset);
  }

  static long repeat(byte value) {
    return Byte.toUnsignedLong(value) * 0x0101010101010101L;
  }

  /// Has one bit set in each byte in which the two words are equal.
  static long matches(long word, long repeated) {
    long difference = word ^ repeated;
    return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
  }

  /// The position in its word of the first match.
  static int first(long matches) {
    return Long.numberOfTrailingZeros(matches) >>> 3;
  }

  /// The position of the first byte that is `one` or `other`, or `to` if there is none.
  static int indexOf(byte[] data, int from, int to, byte one, byte other) {
    long ones = repeat(one);
    long others = repeat(other);
    for (int offset = from; offset < to; offset += Long.BYTES) {
      long word = word(data, offset);
      long found = matches(word, ones) | matches(word, others);
      if (found != 0) {
        return Math.min(offset + first(found), to);
      }
    }
    return to;
  }
}
