package skein.engine.json;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.TextBuilder;

/// Turns JSON text into jsonb.
public final class JsonbParser {
  /// Those of PostgreSQL's numeric.
  private static final int MAX_WHOLE_DIGITS = 131_072;

  private static final int MAX_DECIMALS = 16_383;

  private final JsonParser parser;

  /// For each open container, its children so far.
  private final List<ListBuilder> levels = new ArrayList<>();

  private JsonbParser(JsonParser parser) {
    this.parser = parser;
  }

  /// @param text valid UTF-8
  public static Bytes parse(Bytes text) {
    return JsonReader.read(
        text,
        parser -> {
          var out = new TextBuilder(text.length() + 16L);
          new JsonbParser(parser).value(0, out);
          return out.build();
        });
  }

  /// The number, if jsonb can hold it.
  public static Bytes number(BigDecimal value) {
    if ((value.signum() != 0 && (long) value.precision() - value.scale() > MAX_WHOLE_DIGITS)
        || value.scale() > MAX_DECIMALS) {
      throw overflow();
    }
    return Jsonb.of(value);
  }

  /// A number in Java's syntax, which includes JSON's.
  public static Bytes number(String text) {
    if (text.length() > MAX_WHOLE_DIGITS + MAX_DECIMALS) {
      throw overflow();
    }
    try {
      return number(new BigDecimal(text));
    } catch (NumberFormatException e) {
      throw overflow().causedBy(e);
    }
  }

  private void value(int depth, TextBuilder out) throws IOException {
    switch (parser.currentToken()) {
      case START_OBJECT -> container(JsonType.OBJECT, depth, out);
      case START_ARRAY -> container(JsonType.ARRAY, depth, out);
      case VALUE_STRING -> scalar(JsonType.STRING, out);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        if (isPlainNumber()) {
          scalar(JsonType.NUMBER, out);
        } else {
          out.append(number(parser.getText()));
        }
      }
      case VALUE_TRUE -> out.append(Jsonb.TRUE);
      case VALUE_FALSE -> out.append(Jsonb.FALSE);
      case FIELD_NAME -> JsonReader.appendText(parser, out);
      default -> out.append(Jsonb.NULL);
    }
  }

  private void scalar(JsonType type, TextBuilder out) throws IOException {
    Jsonb.writeType(type, out);
    JsonReader.appendText(parser, out);
  }

  private void container(JsonType type, int depth, TextBuilder out) throws IOException {
    Jsonb.checkDepth(depth + 1);
    if (depth == levels.size()) {
      levels.add(new ListBuilder());
    }
    ListBuilder children = levels.get(depth);
    children.clear();
    while (!parser.nextToken().isStructEnd()) {
      value(depth + 1, children.contents());
      children.endEntry();
    }
    Jsonb.writeContainer(type, children, out);
  }

  /// Whether the number is written as jsonb holds it, and cannot be too long or a negative zero.
  private boolean isPlainNumber() throws IOException {
    char[] text = parser.getTextCharacters();
    int start = parser.getTextOffset();
    int length = parser.getTextLength();
    boolean isPlain = length <= MAX_DECIMALS && !(text[start] == '-' && text[start + 1] == '0');
    for (int at = start; at < start + length; at++) {
      isPlain &= text[at] <= '9';
    }
    return isPlain;
  }

  private static SqlError overflow() {
    return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value overflows numeric format");
  }
}
