package skein.storage.encoding;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.engine.vector.BytesVector;

/// Numbers strings through one word each. A short string's word is the string itself, as are most
/// of the flags and labels that repeat; a longer one's is a negative hash, which is then verified.
final class StringCodes {
  private static final Hasher64 HASHER = Hashing.xxh3_64();
  private static final int MAX_INLINE_BYTES = Long.BYTES - 1;

  private StringCodes() {}

  /// Null unless the first `count` strings, none of them NULL, repeat on average at least once.
  static @Nullable Codes of(BytesVector strings, int count) {
    if (count < 2) {
      return null;
    }
    Sample sample = Sample.of(count, (from, stretch) -> toWords(strings, from, stretch));
    if (Codes.of(sample.values(), sample.size(), sample.size() - sample.size() / 32) == null) {
      return null;
    }
    var words = new long[count];
    toWords(strings, 0, words);
    Codes codes = Codes.of(words, count, count / 2);
    return codes != null && isFreeOfCollisions(strings, words, codes) ? codes : null;
  }

  private static void toWords(BytesVector strings, int from, long[] words) {
    byte[] data = strings.pool().data();
    int[] offsets = strings.pool().offsets();
    int[] entries = strings.entries();
    for (int index = 0; index < words.length; index++) {
      int start = offsets[entries[from + index]];
      int length = offsets[entries[from + index] + 1] - start;
      words[index] =
          length <= MAX_INLINE_BYTES
              ? inline(data, start, length)
              : HASHER.hashBytesToLong(data, start, length) | Long.MIN_VALUE;
    }
  }

  private static long inline(byte[] data, int start, int length) {
    long bytes =
        data.length - start >= Long.BYTES
            ? (long) ByteOutput.LONGS.get(data, start)
            : (long) ByteOutput.LONGS.get(Arrays.copyOfRange(data, start, start + Long.BYTES), 0);
    // A one above the last byte tells strings that end in zeros from shorter ones.
    long end = 1L << (Byte.SIZE * length);
    return end | (bytes & (end - 1));
  }

  private static boolean isFreeOfCollisions(BytesVector strings, long[] words, Codes codes) {
    byte[] data = strings.pool().data();
    int[] offsets = strings.pool().offsets();
    int[] entries = strings.entries();
    for (int row = 0; row < words.length; row++) {
      if (words[row] < 0) {
        int entry = entries[row];
        int first = entries[codes.firsts()[(int) codes.codes()[row]]];
        if (!Arrays.equals(
            data, offsets[entry], offsets[entry + 1], data, offsets[first], offsets[first + 1])) {
          return false;
        }
      }
    }
    return true;
  }
}
