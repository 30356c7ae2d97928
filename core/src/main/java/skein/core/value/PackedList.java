package skein.core.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.TypeKind;

/// A view of a list of byte strings and NULLs that is itself held as bytes. An array is one, and so
/// are the contents of a [Jsonb] container. Any entry is found in constant time.
///
/// ```
/// u8      version = 1 in the high four bits, and in the low four the width: 1, 2 or 4
/// width   the number of entries
/// width   for each entry: twice the offset at which its bytes end, plus 1 if it is NULL
///         the entries' bytes
/// ```
///
/// Numbers are little-endian and have the least width that fits them all, so equal lists have equal
/// bytes. A value that is held as an integer is its shortest two's complement, low byte first; zero
/// has no bytes.
public final class PackedList {
  static final int VERSION = 1;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public static final Bytes EMPTY = Bytes.of(new byte[] {VERSION << 4 | 1, 0});

  private final byte[] data;
  private final int width;
  private final int size;
  private final int marks;
  private final int contents;

  private PackedList(byte[] data, int start) {
    checkVersion(data[start]);
    this.data = data;
    this.width = data[start] & 0xF;
    this.size = number(start + 1);
    this.marks = start + 1 + width;
    this.contents = marks + size * width;
  }

  public static PackedList of(Bytes bytes) {
    return new PackedList(bytes.data(), bytes.start());
  }

  static void checkVersion(byte header) {
    if (header >> 4 != VERSION) {
      throw unknownVersion(header >> 4);
    }
  }

  private static SqlError unknownVersion(int version) {
    return SqlError.unsupported("version " + version + " of the format of arrays and jsonb")
        .hint("A newer release of Skein wrote it.");
  }

  public static SqlError severalDimensions() {
    return SqlError.unsupported("an array of more than one dimension");
  }

  public static SqlError otherLowerBound() {
    return SqlError.unsupported("an array whose first subscript is not 1");
  }

  public int size() {
    return size;
  }

  public boolean isNull(int index) {
    return (number(marks + index * width) & 1) != 0;
  }

  public boolean hasNull() {
    for (int index = 0; index < size; index++) {
      if (isNull(index)) {
        return true;
      }
    }
    return false;
  }

  /// Empty for NULL.
  public Bytes bytes(int index) {
    return new Bytes(data, end(index - 1), end(index));
  }

  public Int128 integer(int index) {
    int start = end(index - 1);
    int end = end(index);
    long low = signed(start, Math.min(end, start + Long.BYTES));
    return new Int128(end - start > Long.BYTES ? signed(start + Long.BYTES, end) : low >> 63, low);
  }

  /// An entry as a value of the given kind.
  public @Nullable Datum value(TypeKind kind, int index) {
    if (isNull(index)) {
      return null;
    }
    return kind.isBytes() ? bytes(index) : integer(index);
  }

  /// All entries as values of the given kind, in a list that the caller may change.
  public List<@Nullable Datum> values(TypeKind kind) {
    var values = new ArrayList<@Nullable Datum>(size);
    for (int index = 0; index < size; index++) {
      values.add(value(kind, index));
    }
    return values;
  }

  /// The first entry from `from` on that is not distinct from `value`, or -1.
  public int indexOf(TypeKind kind, @Nullable Datum value, int from) {
    boolean isExact = ValueOrder.isSpelledOneWay(kind);
    for (int index = from; index < size; index++) {
      boolean isSame;
      if (value == null || isNull(index)) {
        isSame = value == null && isNull(index);
      } else if (value instanceof Bytes bytes) {
        isSame = isExact ? bytes.equals(bytes(index)) : ValueOrder.equal(kind, bytes, bytes(index));
      } else {
        isSame =
            isExact ? integer(index).equals(value) : ValueOrder.equal(kind, value, integer(index));
      }
      if (isSame) {
        return index;
      }
    }
    return -1;
  }

  private int end(int index) {
    return index < 0 ? contents : contents + (number(marks + index * width) >>> 1);
  }

  private int number(int at) {
    return switch (width) {
      case 1 -> data[at] & 0xFF;
      case 2 -> (data[at] & 0xFF) | (data[at + 1] & 0xFF) << 8;
      default -> (int) INTS.get(data, at);
    };
  }

  private long signed(int start, int end) {
    if (start <= data.length - Long.BYTES) {
      // One read that may pass the end of the entry saves a loop whose length cannot be predicted.
      int unused = Long.SIZE - (end - start) * Byte.SIZE;
      return ((long) LONGS.get(data, start) << unused >> unused) & ((start - end) >> 31);
    }
    long value = start == end ? 0 : data[end - 1];
    for (int at = end - 2; at >= start; at--) {
      value = value << Byte.SIZE | (data[at] & 0xFF);
    }
    return value;
  }
}
