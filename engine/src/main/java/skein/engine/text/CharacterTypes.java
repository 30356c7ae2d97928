package skein.engine.text;

import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;

/// The length rules of char and varchar.
public final class CharacterTypes {
  private CharacterTypes() {}

  /// Where text ends once it is a value of `type`. Only blanks may be cut off; more raises 22001.
  public static int assignedEnd(SqlType type, byte[] data, int start, int end) {
    int cut = truncatedEnd(type, data, start, end);
    for (int at = cut; at < end; at++) {
      if (data[at] != ' ') {
        throw SqlError.of(
            SqlState.STRING_DATA_RIGHT_TRUNCATION, "value too long for type %s", type);
      }
    }
    return cut;
  }

  /// Where text ends once it is cast to `type`, which cuts off whatever is too long.
  public static int truncatedEnd(SqlType type, byte[] data, int start, int end) {
    int cut =
        type.precision() == SqlType.UNLIMITED ? end : Utf8.skip(data, start, end, type.precision());
    if (type.kind() == TypeKind.CHAR) {
      while (cut > start && data[cut - 1] == ' ') {
        cut--;
      }
    }
    return cut;
  }

  /// The number of blanks that a value lacks as it is held.
  public static int padding(SqlType type, Bytes value) {
    return type.kind() == TypeKind.CHAR ? Math.max(0, type.precision() - Utf8.length(value)) : 0;
  }

  public static Bytes padded(SqlType type, Bytes value) {
    int padding = padding(type, value);
    if (padding == 0) {
      return value;
    }
    var result = new byte[value.length() + padding];
    System.arraycopy(value.data(), value.start(), result, 0, value.length());
    Arrays.fill(result, value.length(), result.length, (byte) ' ');
    return Bytes.of(result);
  }
}
