package skein.engine.summary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.engine.vector.VectorBuilder;

/// States of a few longs each, of which the first counts the rows.
abstract class WordSummaries implements Summaries {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int width;

  long[] words = {};

  WordSummaries(int width) {
    this.width = width;
  }

  /// Folds the state at `source[from]` into that at `words[to]`. Both have rows.
  abstract void combine(long[] source, int from, int to);

  static long[] decode(Bytes state) {
    var decoded = new long[state.length() / Long.BYTES];
    for (int word = 0; word < decoded.length; word++) {
      decoded[word] = (long) WORDS.get(state.data(), state.start() + word * Long.BYTES);
    }
    return decoded;
  }

  static Bytes encode(long[] source, int from, int count) {
    var encoded = new byte[count * Long.BYTES];
    for (int word = 0; word < count; word++) {
      WORDS.set(encoded, word * Long.BYTES, source[from + word]);
    }
    return Bytes.of(encoded);
  }

  @Override
  public final void grow(int capacity) {
    words = Arrays.copyOf(words, VectorBuilder.checkedRowCount((long) capacity * width));
  }

  @Override
  public final void clear(int count) {
    Arrays.fill(words, 0, count * width, 0);
  }

  @Override
  public final void merge(Summaries other, int from, int to) {
    merge(((WordSummaries) other).words, from * width, to * width);
  }

  @Override
  public final void merge(Bytes state, int to) {
    merge(decode(state), 0, to * width);
  }

  private void merge(long[] source, int from, int to) {
    if (words[to] == 0) {
      System.arraycopy(source, from, words, to, width);
    } else if (source[from] != 0) {
      combine(source, from, to);
    }
  }

  @Override
  public final @Nullable Bytes state(int group) {
    return words[group * width] == 0 ? null : encode(words, group * width, width);
  }

  @Override
  public final long sizeBytes() {
    return (long) words.length * Long.BYTES;
  }
}
