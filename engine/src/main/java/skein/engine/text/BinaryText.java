package skein.engine.text;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;

/// The text of bytea and uuid.
public final class BinaryText {
  private static final HexFormat HEX = HexFormat.of();
  private static final int UUID_BYTES = 16;

  private BinaryText() {}

  static Bytes parseBytea(Bytes text) {
    boolean isHex = text.length() >= 2 && text.at(0) == '\\' && text.at(1) == 'x';
    return isHex ? decodeHex(text.slice(2, text.length())) : decodeEscapes(text);
  }

  public static String encodeHex(Bytes value) {
    return HEX.formatHex(value.data(), value.start(), value.end());
  }

  /// Blanks may stand between pairs of digits.
  public static Bytes decodeHex(Bytes text) {
    var result = new byte[text.length() / 2];
    int size = 0;
    int at = 0;
    while (at < text.length()) {
      if (Input.isBlank(text.at(at))) {
        at++;
        continue;
      }
      int value = hexPair(text, at);
      if (value < 0) {
        throw SqlError.of(
            SqlState.INVALID_PARAMETER_VALUE,
            "invalid hexadecimal data: %s",
            Input.quoted(text.data(), text.start() + at, text.end()));
      }
      result[size++] = (byte) value;
      at += 2;
    }
    return new Bytes(result, 0, size);
  }

  /// The byte that two hexadecimal digits stand for, or -1.
  private static int hexPair(Bytes text, int at) {
    return at + 1 < text.length()
            && HexFormat.isHexDigit(text.at(at))
            && HexFormat.isHexDigit(text.at(at + 1))
        ? HexFormat.fromHexDigit(text.at(at)) << 4 | HexFormat.fromHexDigit(text.at(at + 1))
        : -1;
  }

  public static String encodeEscapes(Bytes value) {
    var text = new StringBuilder(value.length());
    for (int at = 0; at < value.length(); at++) {
      byte next = value.at(at);
      if (next <= 0) {
        text.append('\\').append(next >> 6 & 3).append(next >> 3 & 7).append(next & 7);
      } else {
        text.repeat(next, next == '\\' ? 2 : 1);
      }
    }
    return text.toString();
  }

  /// A backslash is followed by another, or by three octal digits.
  public static Bytes decodeEscapes(Bytes text) {
    var result = new byte[text.length()];
    int size = 0;
    int at = 0;
    while (at < text.length()) {
      if (text.at(at) != '\\') {
        result[size++] = text.at(at++);
      } else if (at + 1 < text.length() && text.at(at + 1) == '\\') {
        result[size++] = '\\';
        at += 2;
      } else if (at + 3 < text.length()
          && (text.at(at + 1) & ~3) == '0'
          && (text.at(at + 2) & ~7) == '0'
          && (text.at(at + 3) & ~7) == '0') {
        result[size++] =
            (byte)
                ((text.at(at + 1) & 3) << 6 | (text.at(at + 2) & 7) << 3 | (text.at(at + 3) & 7));
        at += 4;
      } else {
        throw Input.invalid(TypeKind.BYTEA, text.data(), text.start(), text.end());
      }
    }
    return new Bytes(result, 0, size);
  }

  /// Thirty-two digits, perhaps in braces, and perhaps with a hyphen after any group of four.
  static Bytes parseUuid(Bytes text) {
    boolean hasBraces =
        text.length() >= 2 && text.at(0) == '{' && text.at(text.length() - 1) == '}';
    Bytes digits = hasBraces ? text.slice(1, text.length() - 1) : text;
    var result = new byte[UUID_BYTES];
    int at = 0;
    int allValues = 0;
    for (int i = 0; i < UUID_BYTES; i++) {
      if (i > 0 && i % 2 == 0 && at < digits.length() && digits.at(at) == '-') {
        at++;
      }
      int value = hexPair(digits, at);
      allValues |= value;
      result[i] = (byte) value;
      at += 2;
    }
    if (allValues < 0 || at != digits.length()) {
      throw Input.invalid(TypeKind.UUID, text.data(), text.start(), text.end());
    }
    return Bytes.of(result);
  }

  static String formatUuid(Bytes value) {
    var buffer = ByteBuffer.wrap(value.data(), value.start(), value.length());
    return new UUID(buffer.getLong(), buffer.getLong()).toString();
  }
}
