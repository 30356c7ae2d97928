package skein.engine.json;

import java.util.HexFormat;
import skein.core.value.Bytes;
import skein.core.value.Jsonb;
import skein.core.value.PackedList;
import skein.core.value.TextBuilder;

/// Writes JSON text as PostgreSQL does.
public final class JsonPrinter {
  private static final Bytes INDENT = Bytes.of("    ");

  private final TextBuilder out;
  private final boolean isPretty;

  private JsonPrinter(TextBuilder out, boolean isPretty) {
    this.out = out;
    this.isPretty = isPretty;
  }

  /// The text of a jsonb value, on one line.
  public static Bytes print(Bytes jsonb) {
    return print(jsonb, false);
  }

  /// The text of a jsonb value, with a line for each value in it.
  public static Bytes pretty(Bytes jsonb) {
    return print(jsonb, true);
  }

  private static Bytes print(Bytes jsonb, boolean isPretty) {
    var out = new TextBuilder(Math.min(2L * jsonb.length(), TextBuilder.MAX_BYTES));
    new JsonPrinter(out, isPretty).value(jsonb, 0);
    return out.build();
  }

  private void value(Bytes value, int depth) {
    switch (Jsonb.type(value)) {
      case STRING -> quote(Jsonb.text(value), out);
      case NULL, NUMBER, BOOLEAN -> out.append(Jsonb.text(value));
      case ARRAY -> container(Jsonb.children(value), false, depth);
      case OBJECT -> container(Jsonb.children(value), true, depth);
    }
  }

  private void container(PackedList children, boolean isObject, int depth) {
    out.appendByte(isObject ? '{' : '[');
    int index = 0;
    while (index < children.size()) {
      if (index > 0) {
        out.appendByte(',');
      }
      if (isPretty) {
        newLine(depth + 1);
      } else if (index > 0) {
        out.appendByte(' ');
      }
      if (isObject) {
        quote(children.bytes(index++), out);
        out.appendByte(':');
        out.appendByte(' ');
      }
      value(children.bytes(index++), depth + 1);
    }
    if (isPretty) {
      newLine(depth);
    }
    out.appendByte(isObject ? '}' : ']');
  }

  private void newLine(int depth) {
    out.appendByte('\n');
    out.repeat(INDENT, depth);
  }

  /// Appends the JSON string for some text.
  static void quote(Bytes text, TextBuilder out) {
    out.appendByte('"');
    int copied = 0;
    for (int index = 0; index < text.length(); index++) {
      int next = text.at(index) & 0xFF;
      if (next < ' ' || next == '"' || next == '\\') {
        out.append(text.slice(copied, index));
        out.append(escape(next));
        copied = index + 1;
      }
    }
    out.append(text.slice(copied, text.length()));
    out.appendByte('"');
  }

  private static String escape(int character) {
    return switch (character) {
      case '\b' -> "\\b";
      case '\f' -> "\\f";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      case '"', '\\' -> "\\" + (char) character;
      default -> "\\u" + HexFormat.of().toHexDigits((char) character);
    };
  }
}
