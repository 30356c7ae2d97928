package skein.engine.text;

import com.google.common.base.Ascii;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.core.value.TextBuilder;

/// Parses and formats arrays, such as `{1,NULL,"two words"}`.
final class ArrayText {
  private static final Pattern BOUNDS =
      Pattern.compile("\\[(?:([+-]?\\d{1,9}):)?([+-]?\\d{1,9})]\\s*([=\\[])");

  private final Bytes text;
  private final byte[] data;
  private int at;

  private ArrayText(Bytes text) {
    this.text = text;
    this.data = text.data();
    this.at = text.start();
  }

  /// @param parser reads the text of one element
  static Bytes parse(Bytes text, Function<Bytes, Datum> parser) {
    return new ArrayText(text).array(parser);
  }

  private Bytes array(Function<Bytes, Datum> parser) {
    Integer declaredSize = peek() == '[' ? declaredSize() : null;
    expect('{');
    var elements = new ListBuilder();
    while (peek() != '}') {
      if (elements.size() > 0) {
        expect(',');
      }
      if (peek() == '{') {
        throw elements.size() == 0 ? PackedList.severalDimensions() : malformed();
      }
      Bytes element = element();
      elements.add(element == null ? null : parser.apply(element));
    }
    if (Input.skipBlanks(data, at + 1, text.end()) < text.end()
        || (declaredSize != null && declaredSize != elements.size())) {
      throw malformed();
    }
    return elements.build();
  }

  /// Reads a prefix such as `[1:3]=`.
  private int declaredSize() {
    Matcher bounds = BOUNDS.matcher(new Bytes(data, at, text.end()).toString());
    if (!bounds.lookingAt()) {
      throw malformed();
    }
    if (bounds.group(3).equals("[")) {
      throw PackedList.severalDimensions();
    }
    if (bounds.group(1) != null && Integer.parseInt(bounds.group(1)) != 1) {
      throw PackedList.otherLowerBound();
    }
    at += bounds.end();
    return Integer.parseInt(bounds.group(2));
  }

  /// Null for NULL.
  private @Nullable Bytes element() {
    boolean isQuoted = peek() == '"';
    int start = isQuoted ? ++at : at;
    int end = start;
    boolean hasEscapes = false;
    for (byte next = current();
        isQuoted ? next != '"' : next != ',' && next != '}';
        next = current()) {
      if (!isQuoted && (next == '"' || next == '{')) {
        throw malformed();
      }
      hasEscapes |= next == '\\';
      at += next == '\\' ? 2 : 1;
      end = isQuoted || !Input.isBlank(next) ? at : end;
    }
    if (isQuoted) {
      at++;
    } else if (end == start) {
      throw malformed();
    }
    var written = new Bytes(data, start, end);
    if (hasEscapes) {
      return unescaped(written);
    }
    return !isQuoted && spellsNull(written) ? null : written;
  }

  private static Bytes unescaped(Bytes written) {
    var out = new TextBuilder(written.length());
    int index = 0;
    while (index < written.length()) {
      index += written.at(index) == '\\' ? 1 : 0;
      out.appendByte(written.at(index++));
    }
    return out.build();
  }

  private static boolean spellsNull(Bytes text) {
    return text.length() == 4 && Ascii.equalsIgnoreCase(text.toString(), "null");
  }

  /// The next byte that is no blank.
  private byte peek() {
    at = Input.skipBlanks(data, at, text.end());
    return current();
  }

  private byte current() {
    if (at >= text.end()) {
      throw malformed();
    }
    return data[at];
  }

  private void expect(char wanted) {
    if (peek() != wanted) {
      throw malformed();
    }
    at++;
  }

  private SqlError malformed() {
    return SqlError.of(
        SqlState.INVALID_TEXT_REPRESENTATION,
        "malformed array literal: %s",
        Input.quoted(data, text.start(), text.end()));
  }

  /// @param formatter gives the text of one element
  static Bytes format(TypeKind kind, PackedList elements, Function<Datum, Bytes> formatter) {
    var out = new TextBuilder(32);
    out.appendByte('{');
    for (int index = 0; index < elements.size(); index++) {
      if (index > 0) {
        out.appendByte(',');
      }
      Datum element = elements.value(kind, index);
      if (element == null) {
        out.append("NULL");
      } else {
        appendElement(formatter.apply(element), out);
      }
    }
    out.appendByte('}');
    return out.build();
  }

  private static void appendElement(Bytes text, TextBuilder out) {
    if (!needsQuotes(text)) {
      out.append(text);
      return;
    }
    out.appendByte('"');
    for (int index = 0; index < text.length(); index++) {
      if (text.at(index) == '"' || text.at(index) == '\\') {
        out.appendByte('\\');
      }
      out.appendByte(text.at(index));
    }
    out.appendByte('"');
  }

  private static boolean needsQuotes(Bytes text) {
    for (int index = 0; index < text.length(); index++) {
      byte next = text.at(index);
      if (next == '"'
          || next == '\\'
          || next == '{'
          || next == '}'
          || next == ','
          || Input.isBlank(next)) {
        return true;
      }
    }
    return text.length() == 0 || spellsNull(text);
  }
}
