package skein.engine.function;

import static skein.engine.function.Volatility.STABLE;

import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.TextBuilder;

/// What the binder calls with the fields of a row, which is no value itself.
public final class RowFunctions {
  /// The id of the cast of a row to text.
  public static final String TEXT = "_row_text(any)";

  private RowFunctions() {}

  @SqlFunction(value = "_row_text(any...) -> text", acceptsNulls = true, volatility = STABLE)
  public static Bytes text(CallSite site, @Nullable Datum[] fields) {
    var out = new TextBuilder(64);
    out.appendByte('(');
    for (int index = 0; index < fields.length; index++) {
      if (index > 0) {
        out.appendByte(',');
      }
      Datum field = fields[index];
      if (field != null) {
        appendField(TextCasts.asShown(site, index, field), out);
      }
    }
    out.appendByte(')');
    return out.build();
  }

  private static void appendField(Bytes text, TextBuilder out) {
    if (!needsQuotes(text)) {
      out.append(text);
      return;
    }
    out.appendByte('"');
    for (int index = 0; index < text.length(); index++) {
      byte next = text.at(index);
      if (next == '"' || next == '\\') {
        out.appendByte(next);
      }
      out.appendByte(next);
    }
    out.appendByte('"');
  }

  private static boolean needsQuotes(Bytes text) {
    for (int index = 0; index < text.length(); index++) {
      if ("\"\\(), \t\n\r\f\013".indexOf(text.at(index)) >= 0) {
        return true;
      }
    }
    return text.length() == 0;
  }
}
