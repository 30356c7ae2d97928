package skein.core.value;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// How a jsonb value is held. Each value within it is a jsonb value too, so taking one out copies
/// nothing.
///
/// ```
/// u8         version = 1 in the high four bits, and in the low four the JsonType
/// scalar     its text: a string without quotes or escapes, a number without an exponent
/// container  u8 levels of containers, counting itself, and then a PackedList
/// ```
///
/// An array lists its elements. An object lists each key's UTF-8 and then its value, ordered by the
/// length of the key and then by its bytes, with no key twice.
public final class Jsonb {
  public static final int MAX_DEPTH = 255;

  public static final Bytes NULL = scalar(JsonType.NULL, Bytes.of("null"));
  public static final Bytes TRUE = scalar(JsonType.BOOLEAN, Bytes.of("true"));
  public static final Bytes FALSE = scalar(JsonType.BOOLEAN, Bytes.of("false"));

  private Jsonb() {}

  public static JsonType type(Bytes value) {
    PackedList.checkVersion(value.at(0));
    return JsonType.of(value.at(0) & 0xF);
  }

  /// The text of a scalar.
  public static Bytes text(Bytes scalar) {
    return scalar.slice(1, scalar.length());
  }

  public static BigDecimal decimal(Bytes number) {
    return new BigDecimal(text(number).toString());
  }

  /// The list of a container's elements, or of its keys and values.
  public static Bytes contents(Bytes container) {
    return container.slice(2, container.length());
  }

  public static PackedList children(Bytes container) {
    return PackedList.of(contents(container));
  }

  /// Null if `value` is no object or lacks the key.
  public static @Nullable Bytes member(Bytes value, Bytes key) {
    if (type(value) != JsonType.OBJECT) {
      return null;
    }
    PackedList pairs = children(value);
    int low = 0;
    int high = pairs.size() / 2;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = compareKeys(pairs.bytes(2 * middle), key);
      if (order == 0) {
        return pairs.bytes(2 * middle + 1);
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return null;
  }

  public static Bytes scalar(JsonType type, Bytes text) {
    var out = new TextBuilder(text.length() + 1L);
    writeType(type, out);
    out.append(text);
    return out.build();
  }

  public static Bytes of(BigDecimal number) {
    return scalar(JsonType.NUMBER, Bytes.of(number.toPlainString()));
  }

  public static Bytes of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  /// Starts a value. The text of a scalar completes it.
  public static void writeType(JsonType type, TextBuilder out) {
    out.appendByte(PackedList.VERSION << 4 | type.code);
  }

  /// @param children elements, or keys and values in any order; of equal keys the last wins
  public static Bytes container(JsonType type, ListBuilder children) {
    var out = new TextBuilder(children.sizeBytes() + 2);
    writeContainer(type, children, out);
    return out.build();
  }

  /// Appends what [#container] returns.
  public static void writeContainer(JsonType type, ListBuilder children, TextBuilder out) {
    int step = type == JsonType.OBJECT ? 2 : 1;
    ListBuilder kept = type == JsonType.OBJECT ? inKeyOrder(children) : children;
    int depth = 1;
    for (int index = step - 1; index < kept.size(); index += step) {
      Bytes child = kept.bytes(index);
      depth = type(child).isContainer() ? Math.max(depth, 1 + (child.at(1) & 0xFF)) : depth;
    }
    checkDepth(depth);
    writeType(type, out);
    out.appendByte(depth);
    kept.writeTo(out);
  }

  public static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw SqlError.of(
          SqlState.STATEMENT_TOO_COMPLEX, "JSON is nested more than %d levels deep", MAX_DEPTH);
    }
  }

  private static ListBuilder inKeyOrder(ListBuilder pairs) {
    int count = pairs.size() / 2;
    int ordered = 1;
    while (ordered < count
        && compareKeys(pairs.bytes(2 * ordered - 2), pairs.bytes(2 * ordered)) < 0) {
      ordered++;
    }
    if (ordered >= count) {
      return pairs;
    }
    record Pair(Bytes key, Bytes value) {}
    var all = new Pair[count];
    Arrays.setAll(all, index -> new Pair(pairs.bytes(2 * index), pairs.bytes(2 * index + 1)));
    Arrays.sort(all, (left, right) -> compareKeys(left.key(), right.key()));
    var sorted = new ListBuilder(pairs);
    for (int index = 0; index < count; index++) {
      if (index == count - 1 || compareKeys(all[index].key(), all[index + 1].key()) != 0) {
        sorted.add(all[index].key());
        sorted.add(all[index].value());
      }
    }
    return sorted;
  }

  private static int compareKeys(Bytes left, Bytes right) {
    int order = left.length() - right.length();
    for (int index = 0; order == 0 && index < left.length(); index++) {
      order = Byte.compareUnsigned(left.at(index), right.at(index));
    }
    return order;
  }
}
