package skein.engine.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;

/// Counts and steps through the characters of UTF-8, eight bytes at a time where they are ASCII.
public final class Utf8 {
  static final long LOW_BITS = 0x0101_0101_0101_0101L;
  static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Utf8() {}

  /// The eight bytes from `index`, the first of them lowest.
  static long word(byte[] data, int index) {
    return (long) WORDS.get(data, index);
  }

  /// Raises 22021 unless the bytes are well formed and hold no NUL.
  public static void check(byte[] data, int start, int end) {
    long suspect = 0;
    int at = start;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = word(data, at);
      suspect |= word | (word - LOW_BITS);
    }
    for (; at < end; at++) {
      suspect |= data[at] | (data[at] - 1);
    }
    if ((suspect & HIGH_BITS) != 0) {
      checkBeyondAscii(data, start, end);
    }
  }

  private static void checkBeyondAscii(byte[] data, int start, int end) {
    boolean hasNul = false;
    for (int at = start; at < end; at++) {
      hasNul |= data[at] == 0;
    }
    if (hasNul || !com.google.common.base.Utf8.isWellFormed(data, start, end - start)) {
      throw SqlError.of(
          SqlState.CHARACTER_NOT_IN_REPERTOIRE,
          "invalid byte sequence for encoding \"UTF8\"%s",
          hasNul ? ": 0x00" : "");
    }
  }

  public static boolean isAscii(Bytes text) {
    return length(text) == text.length();
  }

  public static int length(Bytes text) {
    return length(text.data(), text.start(), text.end());
  }

  public static int length(byte[] data, int start, int end) {
    int continuations = 0;
    int at = start;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = word(data, at);
      continuations += Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    for (; at < end; at++) {
      continuations += isContinuation(data[at]) ? 1 : 0;
    }
    return end - start - continuations;
  }

  /// The index `count` characters after `start`, or `end` if there are fewer.
  public static int skip(byte[] data, int start, int end, long count) {
    if (count >= end - start) {
      return end;
    }
    int at = start;
    int left = (int) Math.max(count, 0);
    while (left > 0 && at < end) {
      if (at <= data.length - Long.BYTES && (word(data, at) & HIGH_BITS) == 0) {
        int step = Math.min(left, Long.BYTES);
        at += step;
        left -= step;
      } else {
        at = next(data, at, end);
        left--;
      }
    }
    return Math.min(at, end);
  }

  /// The index `count` characters before `end`, or `start` if there are fewer.
  public static int skipBack(byte[] data, int start, int end, long count) {
    int at = end;
    while (count > 0 && at > start) {
      count -= isContinuation(data[--at]) ? 0 : 1;
    }
    return at;
  }

  /// The index after the character at `at`.
  public static int next(byte[] data, int at, int end) {
    do {
      at++;
    } while (at < end && isContinuation(data[at]));
    return at;
  }

  /// Maps each character to its lower case, one for one.
  public static Bytes toLowerCase(Bytes text) {
    return isAscii(text) ? flipCase(text, 'A', 'Z') : map(text, Character::toLowerCase);
  }

  public static Bytes toUpperCase(Bytes text) {
    return isAscii(text) ? flipCase(text, 'a', 'z') : map(text, Character::toUpperCase);
  }

  private static Bytes flipCase(Bytes text, char first, char last) {
    byte[] result = text.toArray();
    for (int i = 0; i < result.length; i++) {
      result[i] =
          (byte) (result[i] ^ (((first - 1 - result[i]) & (result[i] - last - 1)) >> 31 & 0x20));
    }
    return Bytes.of(result);
  }

  private static Bytes map(Bytes text, IntUnaryOperator mapping) {
    int[] characters = text.toString().codePoints().map(mapping).toArray();
    return Bytes.of(new String(characters, 0, characters.length));
  }

  private static boolean isContinuation(byte value) {
    return value < (byte) 0xc0;
  }
}
