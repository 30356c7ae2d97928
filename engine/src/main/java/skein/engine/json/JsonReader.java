package skein.engine.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.UncheckedIOException;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.Jsonb;
import skein.core.value.TextBuilder;

/// Jackson's parser, with PostgreSQL's errors.
final class JsonReader {
  private static final int QUOTED_BYTES = 40;
  private static final byte START_OF_BYTE_ORDER_MARK = (byte) 0xEF;

  /// Depth and size are limited where values are built.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /// Reads one value, whose first token is the parser's current one.
  interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  private JsonReader() {}

  /// @param text valid UTF-8, which must hold one value and nothing else
  static <T> T read(Bytes text, Reading<T> reading) {
    if (text.length() > 0 && text.at(0) == START_OF_BYTE_ORDER_MARK) {
      throw invalid(text, 0);
    }
    try (JsonParser parser = FACTORY.createParser(text.data(), text.start(), text.length())) {
      if (parser.nextToken() == null) {
        throw invalid(text, text.length());
      }
      T result = reading.from(parser);
      if (parser.nextToken() != null) {
        throw invalid(text, parser.currentLocation().getByteOffset());
      }
      return result;
    } catch (JsonProcessingException e) {
      throw invalid(text, e.getLocation() == null ? 0 : e.getLocation().getByteOffset())
          .causedBy(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Moves on to the last token of the current value.
  static void skip(JsonParser parser) throws IOException {
    for (int depth = 0; ; parser.nextToken()) {
      JsonToken token = parser.currentToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      Jsonb.checkDepth(depth);
      if (depth == 0) {
        parser.finishToken();
        return;
      }
    }
  }

  /// Appends the current key, string or number as UTF-8.
  static void appendText(JsonParser parser, TextBuilder out) throws IOException {
    char[] text = parser.getTextCharacters();
    int end = parser.getTextOffset() + parser.getTextLength();
    for (int at = parser.getTextOffset(); at < end; at++) {
      if (text[at] == 0 || text[at] >= 0x80) {
        out.append(checked(new String(text, at, end - at)));
        return;
      }
      out.appendByte(text[at]);
    }
  }

  private static String checked(String text) {
    for (int at = 0; at < text.length(); ) {
      int character = text.codePointAt(at);
      if (character == 0) {
        throw SqlError.of(SqlState.UNTRANSLATABLE_CHARACTER, "unsupported Unicode escape sequence")
            .hint("\\u0000 cannot be converted to text.");
      }
      if (Character.getType(character) == Character.SURROGATE) {
        throw SqlError.of(
            SqlState.INVALID_TEXT_REPRESENTATION,
            "invalid input syntax for type json: a Unicode surrogate lacks its other half");
      }
      at += Character.charCount(character);
    }
    return text;
  }

  private static SqlError invalid(Bytes text, long offset) {
    int at = Math.clamp(offset, 0, text.length());
    Bytes near =
        text.slice(Math.max(0, at - QUOTED_BYTES), Math.min(text.length(), at + QUOTED_BYTES));
    return SqlError.of(
        SqlState.INVALID_TEXT_REPRESENTATION,
        "invalid input syntax for type json at byte %d, near: %s",
        at + 1,
        near);
  }
}
