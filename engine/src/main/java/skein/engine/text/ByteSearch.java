package skein.engine.text;

import static skein.engine.text.Utf8.HIGH_BITS;
import static skein.engine.text.Utf8.LOW_BITS;
import static skein.engine.text.Utf8.word;

import java.util.Arrays;
import skein.core.value.Bytes;

/// Finds one byte string in others. It tests eight positions at once for the needle's first, middle
/// and last bytes, and compares the rest only where all three agree.
public final class ByteSearch {
  private final byte[] needle;
  private final int middleOffset;
  private final int lastOffset;
  private final long firsts;
  private final long middles;
  private final long lasts;

  /// The needle's first eight bytes or fewer, and the mask that covers them.
  private final long head;

  private final long headMask;

  public ByteSearch(Bytes sought) {
    needle = sought.toArray();
    byte[] padded = Arrays.copyOf(needle, Math.max(needle.length, Long.BYTES));
    lastOffset = Math.max(needle.length - 1, 0);
    middleOffset = lastOffset / 2;
    firsts = repeated(padded[0]);
    middles = repeated(padded[middleOffset]);
    lasts = repeated(padded[lastOffset]);
    head = word(padded, 0);
    headMask = needle.length >= Long.BYTES ? -1 : (1L << (Byte.SIZE * needle.length)) - 1;
  }

  private static long repeated(byte value) {
    return Byte.toUnsignedLong(value) * LOW_BITS;
  }

  public int length() {
    return needle.length;
  }

  /// Whether the needle lies at `at` and ends by `end`.
  public boolean isAt(byte[] data, int at, int end) {
    if (end - at < needle.length) {
      return false;
    }
    if (at <= data.length - Long.BYTES) {
      boolean headMatches = (word(data, at) & headMask) == head;
      if (!headMatches || needle.length <= Long.BYTES) {
        return headMatches;
      }
    }
    return Arrays.equals(data, at, at + needle.length, needle, 0, needle.length);
  }

  /// The index in `data` of the first occurrence between `start` and `end`, or -1.
  public int find(byte[] data, int start, int end) {
    int lastStart = end - needle.length;
    // Words may reach past `end`, into the neighbouring values, but not past the array.
    int lastWord =
        needle.length == 0 ? -1 : Math.min(lastStart, data.length - Long.BYTES - lastOffset);
    int at = start;
    for (; at <= lastWord; at += Long.BYTES) {
      long differences =
          (word(data, at) ^ firsts)
              | (word(data, at + middleOffset) ^ middles)
              | (word(data, at + lastOffset) ^ lasts);
      long candidates = (differences - LOW_BITS) & ~differences & HIGH_BITS;
      if (candidates != 0) {
        int found = firstMatch(data, at, end, candidates);
        if (found >= 0) {
          return found;
        }
      }
    }
    for (; at <= lastStart; at++) {
      if (isAt(data, at, end)) {
        return at;
      }
    }
    return -1;
  }

  private int firstMatch(byte[] data, int wordStart, int end, long candidates) {
    for (; candidates != 0; candidates &= candidates - 1) {
      int at = wordStart + Long.numberOfTrailingZeros(candidates) / Byte.SIZE;
      if (isAt(data, at, end)) {
        return at;
      }
    }
    return -1;
  }
}
