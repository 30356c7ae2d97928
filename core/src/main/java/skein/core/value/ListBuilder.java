package skein.core.value;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Builds a [PackedList].
public final class ListBuilder {
  /// Bounds the memory of a list whose entries have no bytes.
  public static final int MAX_ENTRIES = 1 << 25;

  private final TextBuilder contents;
  private int[] marks;
  private int size;

  public ListBuilder() {
    contents = new TextBuilder(32);
    marks = new int[8];
  }

  /// An empty list with room for all that `other` has.
  ListBuilder(ListBuilder other) {
    contents = new TextBuilder(other.contents.size());
    marks = new int[other.marks.length];
  }

  public static void checkSize(long entries) {
    if (entries > MAX_ENTRIES) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "array size exceeds the maximum allowed (%d)",
          MAX_ENTRIES);
    }
  }

  /// The list of the given values.
  public static Bytes of(Iterable<? extends @Nullable Datum> values) {
    var list = new ListBuilder();
    for (Datum value : values) {
      list.add(value);
    }
    return list.build();
  }

  public int size() {
    return size;
  }

  public void add(@Nullable Datum value) {
    switch (value) {
      case null -> {}
      case Bytes bytes -> contents.append(bytes);
      case Int128 wide when !wide.fitsLong() -> {
        append(wide.low(), Long.BYTES);
        append(wide.high(), Math.max(1, shortestLength(wide.high())));
      }
      case Int128(_, long low) -> append(low, shortestLength(low));
    }
    endEntry(value == null);
  }

  /// Adds the entries of `list` from `from` up to `to`.
  public void add(PackedList list, int from, int to) {
    for (int index = from; index < to; index++) {
      contents.append(list.bytes(index));
      endEntry(list.isNull(index));
    }
  }

  public void addAll(PackedList list) {
    add(list, 0, list.size());
  }

  /// The bytes of all entries. What is appended to them becomes an entry at [#endEntry()].
  public TextBuilder contents() {
    return contents;
  }

  public void endEntry() {
    endEntry(false);
  }

  /// Valid until the next change.
  public Bytes bytes(int index) {
    return contents.build().slice(index == 0 ? 0 : marks[index - 1] >>> 1, marks[index] >>> 1);
  }

  public void clear() {
    size = 0;
    contents.clear();
  }

  public Bytes build() {
    var out = new TextBuilder(sizeBytes());
    writeTo(out);
    return out.build();
  }

  long sizeBytes() {
    return 1 + (size + 1L) * width() + contents.size();
  }

  void writeTo(TextBuilder out) {
    int width = width();
    out.appendByte(PackedList.VERSION << 4 | width);
    append(out, size, width);
    for (int index = 0; index < size; index++) {
      append(out, marks[index], width);
    }
    out.append(contents.build());
  }

  private int width() {
    int largest = Math.max(size, 2 * contents.size() + 1);
    return largest <= 0xFF ? 1 : largest <= 0xFFFF ? 2 : 4;
  }

  private static int shortestLength(long value) {
    int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(value ^ (value >> 63));
    return value == 0 ? 0 : Math.ceilDiv(bits, Byte.SIZE);
  }

  private void append(long value, int length) {
    append(contents, value, length);
  }

  private static void append(TextBuilder out, long value, int length) {
    for (int index = 0; index < length; index++) {
      out.appendByte((int) (value >> (index * Byte.SIZE)));
    }
  }

  private void endEntry(boolean isNull) {
    if (size == marks.length) {
      checkSize(size + 1L);
      marks = Arrays.copyOf(marks, 2 * size);
    }
    marks[size++] = contents.size() << 1 | (isNull ? 1 : 0);
  }
}
