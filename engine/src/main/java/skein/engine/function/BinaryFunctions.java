package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Failure.ON_BAD_PATTERN;

import com.google.common.base.CharMatcher;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Locale;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.TextBuilder;
import skein.engine.text.BinaryText;
import skein.engine.text.Utf8;

/// Functions on bytea, digests and encodings.
public final class BinaryFunctions {
  private static final String HEX = "In hexadecimal, as two's complement.";
  private static final int BASE64_LINE_LENGTH = 76;

  private BinaryFunctions() {}

  @SqlFunction(
      value = {
        "substring(bytea, integer, integer) -> bytea",
        "substr(bytea, integer, integer) -> bytea"
      },
      fails = ON_BAD_PATTERN,
      doc = "So many bytes from a position.")
  public static Bytes substring(Bytes value, long position, long count) {
    Bytes rest = substringFrom(value, position);
    return rest.slice(
        0, Math.clamp(TextFunctions.countFromStart(position, count), 0, rest.length()));
  }

  @SqlFunction(
      value = {"substring(bytea, integer) -> bytea", "substr(bytea, integer) -> bytea"},
      fails = NEVER,
      doc = "From a position to the end.")
  public static Bytes substringFrom(Bytes value, long position) {
    return value.slice(Math.clamp(position - 1, 0, value.length()), value.length());
  }

  @SqlFunction(
      value = "position(bytea, bytea) -> integer",
      fails = NEVER,
      doc = "`position(second IN first)`: where the bytes first occur, or 0.")
  public static long position(TextFunctions.Needle search, Bytes value, Bytes needle) {
    int at = search.find(needle, value, value.start());
    return at < 0 ? 0 : at - value.start() + 1L;
  }

  @SqlFunction(
      value = {"md5(text) -> text", "md5(bytea) -> text"},
      fails = NEVER,
      doc = "The MD5 digest, in hexadecimal.")
  public static String md5(Bytes value) {
    return BinaryText.encodeHex(digest("MD5", value));
  }

  @SqlFunction(value = "sha224(bytea) -> bytea", fails = NEVER, doc = "The SHA-224 digest.")
  public static Bytes sha224(Bytes value) {
    return digest("SHA-224", value);
  }

  @SqlFunction(value = "sha256(bytea) -> bytea", fails = NEVER, doc = "The SHA-256 digest.")
  public static Bytes sha256(Bytes value) {
    return digest("SHA-256", value);
  }

  @SqlFunction(value = "sha384(bytea) -> bytea", fails = NEVER, doc = "The SHA-384 digest.")
  public static Bytes sha384(Bytes value) {
    return digest("SHA-384", value);
  }

  @SqlFunction(value = "sha512(bytea) -> bytea", fails = NEVER, doc = "The SHA-512 digest.")
  public static Bytes sha512(Bytes value) {
    return digest("SHA-512", value);
  }

  private static Bytes digest(String algorithm, Bytes value) {
    try {
      var digest = MessageDigest.getInstance(algorithm);
      digest.update(value.data(), value.start(), value.length());
      return Bytes.of(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw SqlError.from(e);
    }
  }

  @SqlFunction(
      value = "encode(bytea, text) -> text",
      doc = "As text in the format `hex`, `base64` or `escape`.")
  public static String encode(Bytes value, String format) {
    TextBuilder.checkLength(value.length());
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> BinaryText.encodeHex(value);
      case "base64" ->
          Base64.getMimeEncoder(BASE64_LINE_LENGTH, new byte[] {'\n'})
              .encodeToString(value.toArray());
      case "escape" -> BinaryText.encodeEscapes(value);
      default -> throw unknownFormat(format);
    };
  }

  @SqlFunction(value = "decode(text, text) -> bytea", doc = "The inverse of `encode`.")
  public static Bytes decode(Bytes text, String format) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "hex" -> BinaryText.decodeHex(text);
      case "base64" -> decodeBase64(text.toString());
      case "escape" -> BinaryText.decodeEscapes(text);
      default -> throw unknownFormat(format);
    };
  }

  private static Bytes decodeBase64(String text) {
    try {
      return Bytes.of(Base64.getDecoder().decode(CharMatcher.anyOf(" \t\r\n").removeFrom(text)));
    } catch (IllegalArgumentException e) {
      throw Errors.invalidParameter("invalid base64 sequence").causedBy(e);
    }
  }

  private static SqlError unknownFormat(String format) {
    return Errors.invalidParameter("unrecognized encoding: \"" + format + "\"");
  }

  @SqlFunction(
      value = "convert_to(text, text) -> bytea",
      doc = "The bytes of text in the encoding `UTF8`, `LATIN1` or `WIN1252`.")
  public static Bytes convertTo(String text, String encoding) {
    try {
      ByteBuffer encoded = charset(encoding).newEncoder().encode(CharBuffer.wrap(text));
      var result = new byte[encoded.remaining()];
      encoded.get(result);
      return Bytes.of(result);
    } catch (CharacterCodingException e) {
      throw SqlError.of(
              SqlState.UNTRANSLATABLE_CHARACTER,
              "a character has no equivalent in encoding \"%s\"",
              encoding)
          .causedBy(e);
    }
  }

  @SqlFunction(value = "convert_from(bytea, text) -> text", doc = "The inverse of `convert_to`.")
  public static Bytes convertFrom(Bytes value, String encoding) {
    try {
      Bytes text =
          Bytes.of(
              charset(encoding)
                  .newDecoder()
                  .decode(ByteBuffer.wrap(value.data(), value.start(), value.length()))
                  .toString());
      Utf8.check(text.data(), text.start(), text.end());
      return text;
    } catch (CharacterCodingException e) {
      throw SqlError.of(
              SqlState.CHARACTER_NOT_IN_REPERTOIRE,
              "invalid byte sequence for encoding \"%s\"",
              encoding)
          .causedBy(e);
    }
  }

  @SqlFunction(
      value = "convert(bytea, text, text) -> bytea",
      doc = "From one of those encodings to another.")
  public static Bytes convert(Bytes value, String source, String target) {
    return convertTo(convertFrom(value, source).toString(), target);
  }

  private static Charset charset(String encoding) {
    return switch (CharMatcher.anyOf("-_").removeFrom(encoding).toLowerCase(Locale.ROOT)) {
      case "utf8", "unicode" -> StandardCharsets.UTF_8;
      case "latin1", "iso88591" -> StandardCharsets.ISO_8859_1;
      case "win1252", "windows1252" -> Charset.forName("windows-1252");
      default -> throw SqlError.unsupported("the encoding \"" + encoding + "\"");
    };
  }

  @SqlFunction(value = "to_hex(integer) -> text", fails = NEVER, doc = HEX)
  public static String integerToHex(long value) {
    return Integer.toHexString((int) value);
  }

  @SqlFunction(value = "to_hex(bigint) -> text", fails = NEVER, doc = HEX)
  public static String bigintToHex(long value) {
    return Long.toHexString(value);
  }
}
