package skein.engine.function;

import static skein.engine.function.Failure.ON_BAD_PATTERN;
import static skein.engine.function.Volatility.STABLE;

import com.google.common.base.Ascii;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.core.value.TextBuilder;
import skein.engine.function.RegexFunctions.Matches;
import skein.engine.function.RegexFunctions.Regex;
import skein.engine.function.TextFunctions.Needle;
import skein.engine.text.RegularExpression.Search;
import skein.engine.text.Utf8;
import skein.engine.text.ValueText;

/// From text to arrays or rows, and from arrays to text.
public final class SplitFunctions {
  private static final String JOIN =
      "`array_to_string(array, delimiter, null_text)`: the elements joined. Without `null_text`, NULLs are left out.";
  private static final String SPLIT =
      "`string_to_array(text, delimiter, null_text)`: the fields between delimiters; the characters, if the delimiter is NULL.";
  private static final String MATCH =
      "`regexp_match(text, pattern, flags)`: the groups of the first match, or the match if there is no group.";
  private static final String MATCHES =
      "A row with what `regexp_match` gives for the first match or, with the flag `g`, for each.";
  private static final String SPLIT_AT_MATCHES =
      "`regexp_split_to_array(text, pattern, flags)`: the fields between matches.";

  private static final String NAME =
      "`parse_ident(name, strict)`: the parts of a qualified name. Unless it is strict, other text may follow.";
  private static final Pattern NAME_PART =
      Pattern.compile(
          "\\G\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([\\p{Alpha}_\\P{ASCII}][\\w$\\P{ASCII}]*+))\\s*+(\\.)?");

  private SplitFunctions() {}

  @SqlFunction(
      value = "array_to_string(anyarray, text, text) -> text",
      acceptsNulls = true,
      volatility = STABLE,
      doc = JOIN)
  public static @Nullable Bytes joinWithNulls(
      CallSite site, @Nullable Bytes array, @Nullable Bytes delimiter, @Nullable Bytes nullText) {
    if (array == null || delimiter == null) {
      return null;
    }
    SqlType type = site.argumentTypes().getFirst().element();
    PackedList elements = PackedList.of(array);
    var result = new TextBuilder(array.length());
    Bytes separator = Bytes.EMPTY;
    for (int index = 0; index < elements.size(); index++) {
      Datum element = elements.value(type.kind(), index);
      Bytes text = element == null ? nullText : ValueText.formatBytes(type, element, site.zone());
      if (text != null) {
        result.append(separator);
        result.append(text);
        separator = delimiter;
      }
    }
    return result.build();
  }

  @SqlFunction(value = "array_to_string(anyarray, text) -> text", volatility = STABLE, doc = JOIN)
  public static @Nullable Bytes join(CallSite site, Bytes array, Bytes delimiter) {
    return joinWithNulls(site, array, delimiter, null);
  }

  @SqlFunction(
      value = {
        "string_to_array(text, text, text) -> text[]",
        "string_to_table(text, text, text) -> setof text"
      },
      acceptsNulls = true,
      doc = SPLIT)
  public static @Nullable Bytes splitWithNulls(
      Needle search, @Nullable Bytes text, @Nullable Bytes delimiter, @Nullable Bytes nullText) {
    if (text == null || text.length() == 0) {
      return text == null ? null : PackedList.EMPTY;
    }
    var fields = new ListBuilder();
    for (int start = text.start(); ; ) {
      int end = fieldEnd(search, text, delimiter, start);
      var field = new Bytes(text.data(), start, end);
      fields.add(field.equals(nullText) ? null : field);
      if (end == text.end()) {
        return fields.build();
      }
      start = end + (delimiter == null ? 0 : delimiter.length());
    }
  }

  private static int fieldEnd(Needle search, Bytes text, @Nullable Bytes delimiter, int start) {
    if (delimiter == null) {
      return Utf8.skip(text.data(), start, text.end(), 1);
    }
    int found = delimiter.length() == 0 ? -1 : search.find(delimiter, text, start);
    return found < 0 ? text.end() : found;
  }

  @SqlFunction(
      value = {
        "string_to_array(text, text) -> text[]",
        "string_to_table(text, text) -> setof text"
      },
      acceptsNulls = true,
      doc = SPLIT)
  public static @Nullable Bytes split(
      Needle search, @Nullable Bytes text, @Nullable Bytes delimiter) {
    return splitWithNulls(search, text, delimiter, null);
  }

  @SqlFunction(
      value = "regexp_match(text, text, text) -> text[]",
      fails = ON_BAD_PATTERN,
      doc = MATCH)
  public static @Nullable Bytes matchWithFlags(
      Regex regex, String text, Bytes pattern, String flags) {
    Search matcher = regex.compile(pattern, flags).search(text);
    return matcher.find(0) ? groups(matcher) : null;
  }

  @SqlFunction(value = "regexp_match(text, text) -> text[]", fails = ON_BAD_PATTERN, doc = MATCH)
  public static @Nullable Bytes match(Regex regex, String text, Bytes pattern) {
    return matchWithFlags(regex, text, pattern, "");
  }

  @SqlFunction(value = "regexp_matches(text, text, text) -> setof text[]", doc = MATCHES)
  public static Bytes matchesWithFlags(Regex regex, String text, Bytes pattern, String flags) {
    var matches = new Matches(regex.compile(pattern, flags.replace("g", "")), text, 1);
    var rows = new ListBuilder();
    while ((rows.size() == 0 || flags.contains("g")) && matches.next()) {
      rows.add(groups(matches.current));
    }
    return rows.build();
  }

  @SqlFunction(value = "regexp_matches(text, text) -> setof text[]", doc = MATCHES)
  public static Bytes matches(Regex regex, String text, Bytes pattern) {
    return matchesWithFlags(regex, text, pattern, "");
  }

  @SqlFunction(value = "parse_ident(text, boolean) -> text[]", doc = NAME)
  public static Bytes parseNameOrPrefix(String name, boolean isStrict) {
    var parts = new ListBuilder();
    for (var part = NAME_PART.matcher(name); part.find(); ) {
      String quoted = part.group(1);
      parts.add(
          Bytes.of(
              quoted == null ? Ascii.toLowerCase(part.group(2)) : quoted.replace("\"\"", "\"")));
      if (part.group(3) == null) {
        if (isStrict && part.end() < name.length()) {
          break;
        }
        return parts.build();
      }
    }
    throw Errors.invalidParameter("string is not a valid identifier: \"" + name + "\"");
  }

  @SqlFunction(value = "parse_ident(text) -> text[]", doc = NAME)
  public static Bytes parseName(String name) {
    return parseNameOrPrefix(name, true);
  }

  private static Bytes groups(Search match) {
    var groups = new ListBuilder();
    for (int group = Math.min(1, match.groupCount()); group <= match.groupCount(); group++) {
      String text = match.group(group);
      groups.add(text == null ? null : Bytes.of(text));
    }
    return groups.build();
  }

  @SqlFunction(
      value = {
        "regexp_split_to_array(text, text, text) -> text[]",
        "regexp_split_to_table(text, text, text) -> setof text"
      },
      doc = SPLIT_AT_MATCHES)
  public static Bytes splitAtMatchesWithFlags(
      Regex regex, String text, Bytes pattern, String flags) {
    var matches = new Matches(regex.compile(pattern, flags), text, 1);
    var fields = new ListBuilder();
    int start = 0;
    while (matches.next()) {
      // An empty match counts neither at the ends of the text nor right after another match.
      if (matches.current.start(0) < text.length() && matches.current.end(0) > start) {
        fields.add(Bytes.of(text.substring(start, matches.current.start(0))));
        start = matches.current.end(0);
      }
    }
    fields.add(Bytes.of(text.substring(start)));
    return fields.build();
  }

  @SqlFunction(
      value = {
        "regexp_split_to_array(text, text) -> text[]",
        "regexp_split_to_table(text, text) -> setof text"
      },
      doc = SPLIT_AT_MATCHES)
  public static Bytes splitAtMatches(Regex regex, String text, Bytes pattern) {
    return splitAtMatchesWithFlags(regex, text, pattern, "");
  }
}
