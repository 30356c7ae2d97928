package skein.federation.csv;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.ByteOrderMark;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Finds the encoding of a file: a byte-order mark decides, then the user, and otherwise it is
/// UTF-8.
final class Encodings {
  /// UTF-32LE is before UTF-16LE, whose mark starts its own.
  private static final List<ByteOrderMark> MARKS =
      List.of(
          ByteOrderMark.UTF_8,
          ByteOrderMark.UTF_32LE,
          ByteOrderMark.UTF_32BE,
          ByteOrderMark.UTF_16LE,
          ByteOrderMark.UTF_16BE);

  /// PostgreSQL's names that Java does not know, or gives to another encoding.
  private static final Map<String, String> POSTGRES_NAMES =
      Map.of(
          "UNICODE", "UTF-8",
          "SJIS", "windows-31j",
          "UHC", "x-windows-949",
          "EUC_CN", "GB2312",
          "KOI8R", "KOI8-R",
          "KOI8U", "KOI8-U",
          "WIN866", "IBM866",
          "LATIN7", "ISO-8859-13",
          "LATIN10", "ISO-8859-16");

  private Encodings() {}

  static @Nullable ByteOrderMark mark(byte[] head) {
    for (ByteOrderMark mark : MARKS) {
      if (startsWith(head, mark.getBytes())) {
        return mark;
      }
    }
    return null;
  }

  static Charset named(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    try {
      return Charset.forName(
          POSTGRES_NAMES.getOrDefault(upper, upper.replaceFirst("^WIN-?(?=\\d)", "windows-")));
    } catch (IllegalArgumentException _) {
      throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE, "\"%s\" is not a valid encoding name", name)
          .hint("Some names are UTF8, LATIN1, WIN1252, SJIS, GBK and UTF-16LE.");
    }
  }

  /// Refuses a file that is plainly not UTF-8 text, before its bytes make stranger errors.
  static void checkIsText(String path, byte[] head) {
    if (startsWith(head, new byte[] {0x1f, (byte) 0x8b})) {
      throw notText(path, "is compressed with gzip").hint("Unpack it first.");
    }
    if (startsWith(head, new byte[] {'P', 'K', 3, 4})) {
      throw notText(path, "is a zip archive or a spreadsheet")
          .hint("Unpack it, or save it as CSV.");
    }
    if (startsWith(head, new byte[] {'P', 'A', 'R', '1', 0x15})) {
      throw notText(path, "is a Parquet file").hint("COPY reads CSV.");
    }
    if (head.length >= 2 && (head[0] == 0) != (head[1] == 0)) {
      throw notText(path, "looks like UTF-16 without a byte-order mark")
          .hint("If it is, add ENCODING '%s'.", head[0] == 0 ? "UTF-16BE" : "UTF-16LE");
    }
  }

  private static SqlError notText(String path, String reason) {
    return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "\"%s\" %s", path, reason);
  }

  private static boolean startsWith(byte[] head, byte[] prefix) {
    return head.length >= prefix.length
        && Arrays.equals(head, 0, prefix.length, prefix, 0, prefix.length);
  }
}
