package skein.engine.function;

import static skein.engine.function.Volatility.STABLE;

import com.google.common.primitives.Longs;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ListBuilder;
import skein.core.value.TextBuilder;
import skein.core.value.ValueOrder;

/// What the binder calls with the fields of a row, which is no value itself.
public final class RowFunctions {
  /// The id of the cast of a row to text.
  public static final String TEXT = "_row_text(any)";

  /// The id of the function that makes the column of a recursive query's SEARCH clause.
  public static final String SEARCH_KEY = "_search_key(bytea,boolean,any)";

  private RowFunctions() {}

  /// Bytes that sort as the path of rows does, or else as the depth and then the row.
  ///
  /// @param parent the key of the row that led to this one; empty if none did
  @SqlFunction(value = "_search_key(bytea, boolean, any...) -> bytea", acceptsNulls = true)
  public static Bytes searchKey(
      CallSite site, Bytes parent, boolean isDepthFirst, @Nullable Datum[] fields) {
    var out = new TextBuilder(64);
    if (isDepthFirst) {
      out.append(parent);
    } else {
      long depth = parent.length() == 0 ? 0 : Longs.fromByteArray(parent.toArray()) + 1;
      out.append(Bytes.of(Longs.toByteArray(depth)));
    }
    for (int index = 0; index < fields.length; index++) {
      // No key of an array is the start of another.
      TypeKind kind = site.argumentTypes().get(index + 2).kind();
      Bytes alone = ListBuilder.of(Collections.singletonList(fields[index]));
      out.append(ValueOrder.key(kind.array(), alone));
    }
    return out.build();
  }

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
