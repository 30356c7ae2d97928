package skein.engine.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.summary.Summaries;

/// The states of a growing number of groups. One thread changes it, and any may then read it.
public final class GroupStates {
  private static final long MAX_WORDS = Integer.MAX_VALUE - 16;
  private static final int OBJECT_OVERHEAD_BYTES = 48;

  private final StateLayout layout;
  private final int width;
  private final Summaries[] summaries;
  private long[] words = {};

  /// For each word, the rows whose argument was NULL.
  private long @Nullable [] skips;

  /// For a numeric sum, its multiples of 2^64; for other words, the rows folded as objects.
  private long @Nullable [] carries;

  private @Nullable Datum @Nullable [] objects;
  private long objectBytes;

  public GroupStates(StateLayout layout) {
    this.layout = layout;
    this.width = layout.wordsPerGroup();
    this.summaries = layout.summaries().stream().map(Summaries::of).toArray(Summaries[]::new);
  }

  public void ensureGroups(int count) {
    long needed = (long) count * width;
    if (needed <= words.length) {
      return;
    }
    if (needed > MAX_WORDS) {
      throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "too many groups: %d", count);
    }
    int length = (int) Math.clamp(2L * words.length, needed, MAX_WORDS);
    words = Arrays.copyOf(words, length);
    skips = skips == null ? null : Arrays.copyOf(skips, length);
    carries = carries == null ? null : Arrays.copyOf(carries, length);
    objects = objects == null ? null : Arrays.copyOf(objects, length);
    for (Summaries each : summaries) {
      each.grow(length / width);
    }
  }

  public long sizeBytes() {
    long arrays =
        1L + (skips == null ? 0 : 1) + (carries == null ? 0 : 1) + (objects == null ? 0 : 1);
    long bytes = arrays * Long.BYTES * words.length + objectBytes;
    for (Summaries each : summaries) {
      bytes += each.sizeBytes();
    }
    return bytes;
  }

  /// The states of one of [StateLayout#summaries].
  public Summaries summaries(int index) {
    return summaries[index];
  }

  public long[] words() {
    return words;
  }

  /// Notes a NULL argument for the word `at`.
  public void skip(int at) {
    skips()[at]++;
  }

  /// Takes [#words] as an argument so that a kernel loads the field once.
  public void sumNumeric(long[] words, int at, long value) {
    long before = words[at];
    long sum = before + value;
    words[at] = sum;
    if (Fold.overflowed(before, value, sum)) {
      carry(at, value < 0 ? -1 : 1);
    }
  }

  public void sumNumeric(long[] words, int at, Int128 value) {
    sumNumeric(words, at, value.low());
    if (!value.fitsLong()) {
      carry(at, value.high() - (value.low() >> 63));
    }
  }

  private void carry(int at, long amount) {
    long[] all = carries();
    long sum = all[at] + amount;
    if (Fold.overflowed(all[at], amount, sum)) {
      throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow");
    }
    all[at] = sum;
  }

  /// Folds a value that does not fit a word.
  public void foldObject(int at, Datum value) {
    carries()[at]++;
    keepObject(at, value);
  }

  private void keepObject(int at, Datum value) {
    if (objects == null) {
      objects = new Datum[words.length];
    }
    Datum before = objects[at];
    StateLayout.Word word = layout.word(at % width);
    Datum after = before == null ? value : word.fold().combine(word.kind(), before, value);
    if (after instanceof Bytes bytes && !bytes.equals(before)) {
      // A view would keep its whole pool alive.
      objects[at] = Bytes.of(bytes.toArray());
      objectBytes += bytes.length() - (before instanceof Bytes old ? old.length() : 0);
    } else if (after instanceof Int128) {
      objects[at] = after;
    }
    objectBytes += before == null ? OBJECT_OVERHEAD_BYTES : 0;
  }

  /// Folds each of `other`'s groups `from[i]` into the group `to[i]` here.
  public void merge(GroupStates other, int[] from, int[] to, int count) {
    for (int word = 0; word < width; word++) {
      Fold fold = word == 0 ? Fold.SUM_BIGINT : layout.word(word).fold();
      for (int i = 0; i < count; i++) {
        mergeWord(fold, other, from[i] * width + word, to[i] * width + word);
      }
    }
    for (int index = 0; index < summaries.length; index++) {
      for (int i = 0; i < count; i++) {
        summaries[index].merge(other.summaries[index], from[i], to[i]);
      }
    }
  }

  /// Folds one of `other`'s groups into one here.
  public void merge(GroupStates other, int from, int to) {
    words[to * width] += other.words[from * width];
    for (int word = StateLayout.FIRST_FOLD_WORD; word < width; word++) {
      mergeWord(layout.word(word).fold(), other, from * width + word, to * width + word);
    }
    for (int index = 0; index < summaries.length; index++) {
      summaries[index].merge(other.summaries[index], from, to);
    }
  }

  /// Makes the first `count` groups exist, and be without rows.
  public void clear(int count) {
    ensureGroups(count);
    int end = count * width;
    Arrays.fill(words, 0, end, 0);
    for (Summaries each : summaries) {
      each.clear(count);
    }
    if (skips != null) {
      Arrays.fill(skips, 0, end, 0);
    }
    if (carries != null) {
      Arrays.fill(carries, 0, end, 0);
    }
    if (objects != null) {
      Arrays.fill(objects, 0, end, null);
    }
  }

  private void mergeWord(Fold fold, GroupStates other, int from, int to) {
    if (fold == Fold.SUM_NUMERIC) {
      sumNumeric(words, to, other.words[from]);
    } else {
      fold.merge(words, to, other.words[from]);
    }
    if (other.skipped(from) != 0) {
      skips()[to] += other.skipped(from);
    }
    if (other.carried(from) != 0) {
      carry(to, other.carried(from));
    }
    Datum value = other.object(from);
    if (value != null) {
      keepObject(to, value);
    }
  }

  StateLayout layout() {
    return layout;
  }

  boolean isPlain() {
    return skips == null && carries == null;
  }

  long skipped(int at) {
    return skips == null ? 0 : skips[at];
  }

  long carried(int at) {
    return carries == null ? 0 : carries[at];
  }

  @Nullable Datum object(int at) {
    return objects == null ? null : objects[at];
  }

  private long[] skips() {
    if (skips == null) {
      skips = new long[words.length];
    }
    return skips;
  }

  private long[] carries() {
    if (carries == null) {
      carries = new long[words.length];
    }
    return carries;
  }
}
