package skein.engine.function;

import static skein.engine.function.Failure.ON_BAD_PATTERN;

import com.google.common.base.Strings;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.TextBuilder;
import skein.engine.text.CharacterTypes;
import skein.engine.text.RegularExpression;
import skein.engine.text.RegularExpression.Search;
import skein.engine.text.RegularExpressions;
import skein.engine.text.SimilarPattern;

/// Regular expressions and SIMILAR TO.
public final class RegexFunctions {
  private static final String REPLACE =
      "Replaces the first match, or with the flag `g` all. In the replacement, `\\1` to `\\9` are groups and `\\&` is the match.";
  private static final String REPLACE_NTH =
      "`regexp_replace(text, pattern, replacement, start, n, flags)`: replaces the nth match, or with 0 all.";
  private static final String COUNT =
      "`regexp_count(text, pattern, start, flags)`: the number of matches.";
  private static final String SUBSTRING =
      "`regexp_substr(text, pattern, start, n, flags, group)`: the nth match, or NULL.";
  private static final String SIMILAR =
      "The regular expression that `SIMILAR TO pattern ESCAPE character` stands for.";

  private RegexFunctions() {}

  /// The compiled form of a call's second argument, under the flags last asked for.
  public static final class Regex implements CallState {
    private final CallSite site;
    private String flags = "";
    private Prepared<RegularExpression> pattern;

    public Regex(CallSite site) {
      this.site = site;
      pattern = prepare(site, flags);
    }

    private static Prepared<RegularExpression> prepare(CallSite site, String flags) {
      return new Prepared<>(
          site, 1, expression -> RegularExpressions.compile(expression.toString(), flags));
    }

    RegularExpression compile(Bytes expression, String wantedFlags) {
      if (!wantedFlags.equals(flags)) {
        flags = wantedFlags;
        pattern = prepare(site, wantedFlags);
      }
      return pattern.from(expression);
    }
  }

  /// The compiled form of the last pattern of SIMILAR TO, with its escape character.
  public static final class Similar implements CallState {
    private String source = "";
    private RegularExpression pattern = RegularExpressions.compile(source, "");

    public Similar(CallSite site) {}

    private RegularExpression compile(String expression) {
      if (!expression.equals(source)) {
        pattern = RegularExpressions.compile(expression, "");
        source = expression;
      }
      return pattern;
    }
  }

  @SqlFunction(
      value = "regexp_like(text, text, text) -> boolean",
      fails = ON_BAD_PATTERN,
      doc = "Whether a pattern matches anywhere, under flags such as `i`.")
  public static boolean matchesWithFlags(Regex regex, Bytes text, Bytes pattern, String flags) {
    Bytes padded = CharacterTypes.padded(regex.site.argumentTypes().getFirst(), text);
    // Given bytes, RE2/J sees line starts after characters beyond ASCII.
    return regex.compile(pattern, flags).search(padded.toString()).find(0);
  }

  @SqlFunction(
      value = {
        "text ~ text -> boolean",
        "char ~ text -> boolean",
        "regexp_like(text, text) -> boolean"
      },
      fails = ON_BAD_PATTERN,
      doc = "Whether a pattern matches anywhere.")
  public static boolean matches(Regex regex, Bytes text, Bytes pattern) {
    return matchesWithFlags(regex, text, pattern, "");
  }

  @SqlFunction(
      value = {"text !~ text -> boolean", "char !~ text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc = "The opposite of `~`.")
  public static boolean differs(Regex regex, Bytes text, Bytes pattern) {
    return !matches(regex, text, pattern);
  }

  @SqlFunction(
      value = {"text ~* text -> boolean", "char ~* text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc = "As `~`, ignoring case.")
  public static boolean matchesIgnoringCase(Regex regex, Bytes text, Bytes pattern) {
    return matchesWithFlags(regex, text, pattern, "i");
  }

  @SqlFunction(
      value = {"text !~* text -> boolean", "char !~* text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc = "The opposite of `~*`.")
  public static boolean differsIgnoringCase(Regex regex, Bytes text, Bytes pattern) {
    return !matchesIgnoringCase(regex, text, pattern);
  }

  @SqlFunction(
      value = "substring(text, text) -> text",
      fails = ON_BAD_PATTERN,
      doc =
          "`substring(text FROM pattern)`: the first group of the first match, or the match if there is no group.")
  public static @Nullable String firstMatch(Regex regex, String text, Bytes pattern) {
    return firstGroup(regex.compile(pattern, "").search(text));
  }

  @SqlFunction(
      value = "substring(text, text, text) -> text",
      doc =
          "`substring(text SIMILAR pattern ESCAPE character)`: the part between two marks, which are the character and a double quote.")
  public static @Nullable String markedPart(
      Similar similar, String text, String pattern, String escape) {
    return firstGroup(similar.compile(similarToWithEscape(pattern, escape)).search(text));
  }

  private static @Nullable String firstGroup(Search matcher) {
    return matcher.find(0) ? matcher.group(Math.min(1, matcher.groupCount())) : null;
  }

  @SqlFunction(value = "regexp_replace(text, text, text, text) -> text", doc = REPLACE)
  public static String replaceWithFlags(
      Regex regex, String text, Bytes pattern, String replacement, String flags) {
    return replaceFromWithFlags(
        regex, text, pattern, replacement, 1, flags.contains("g") ? 0 : 1, flags);
  }

  @SqlFunction(value = "regexp_replace(text, text, text, integer) -> text", doc = REPLACE_NTH)
  public static String replaceFrom(
      Regex regex, String text, Bytes pattern, String replacement, long start) {
    return replaceNth(regex, text, pattern, replacement, start, 1);
  }

  @SqlFunction(
      value = "regexp_replace(text, text, text, integer, integer) -> text",
      doc = REPLACE_NTH)
  public static String replaceNth(
      Regex regex, String text, Bytes pattern, String replacement, long start, long number) {
    return replaceFromWithFlags(regex, text, pattern, replacement, start, number, "");
  }

  @SqlFunction(
      value = "regexp_replace(text, text, text, integer, integer, text) -> text",
      doc = REPLACE_NTH)
  public static String replaceFromWithFlags(
      Regex regex,
      String text,
      Bytes pattern,
      String replacement,
      long start,
      long number,
      String flags) {
    requireAtLeast(0, number, "n");
    var matches = new Matches(regex.compile(pattern, flags.replace("g", "")), text, start);
    var result = new StringBuilder();
    int copied = 0;
    for (boolean found = matches.skip(Math.max(number, 1));
        found;
        found = number == 0 && matches.next()) {
      result.append(text, copied, matches.current.start(0));
      appendReplacement(result, replacement, matches.current);
      copied = matches.current.end(0);
    }
    return result.append(text, copied, text.length()).toString();
  }

  @SqlFunction(value = "regexp_replace(text, text, text) -> text", doc = REPLACE)
  public static String replace(Regex regex, String text, Bytes pattern, String replacement) {
    return replaceWithFlags(regex, text, pattern, replacement, "");
  }

  private static void appendReplacement(StringBuilder result, String replacement, Search match) {
    int at = 0;
    while (at < replacement.length()) {
      char next = replacement.charAt(at++);
      char escaped = (next == '\\' && at < replacement.length()) ? replacement.charAt(at) : 0;
      if (escaped == '&' || (escaped >= '1' && escaped <= '9')) {
        int group = escaped == '&' ? 0 : escaped - '0';
        result.append(group <= match.groupCount() ? Strings.nullToEmpty(match.group(group)) : "");
        at++;
      } else {
        result.append(next);
        at += escaped == '\\' ? 1 : 0;
      }
      TextBuilder.checkLength(result.length());
    }
  }

  @SqlFunction(
      value = "regexp_count(text, text, integer, text) -> integer",
      fails = ON_BAD_PATTERN,
      doc = COUNT)
  public static long countWithFlags(
      Regex regex, String text, Bytes pattern, long start, String flags) {
    var matches = new Matches(regex.compile(pattern, flags), text, start);
    long count = 0;
    while (matches.next()) {
      count++;
    }
    return count;
  }

  @SqlFunction(
      value = "regexp_count(text, text, integer) -> integer",
      fails = ON_BAD_PATTERN,
      doc = COUNT)
  public static long countFrom(Regex regex, String text, Bytes pattern, long start) {
    return countWithFlags(regex, text, pattern, start, "");
  }

  @SqlFunction(value = "regexp_count(text, text) -> integer", fails = ON_BAD_PATTERN, doc = COUNT)
  public static long count(Regex regex, String text, Bytes pattern) {
    return countFrom(regex, text, pattern, 1);
  }

  @SqlFunction(
      value = "regexp_substr(text, text, integer, integer, text, integer) -> text",
      fails = ON_BAD_PATTERN,
      doc = SUBSTRING)
  public static @Nullable String groupOfNthMatch(
      Regex regex, String text, Bytes pattern, long start, long number, String flags, long group) {

    var matches = new Matches(regex.compile(pattern, flags), text, start);
    int found = matches.group(number, group);
    return found < 0 ? null : matches.current.group(found);
  }

  @SqlFunction(
      value = "regexp_substr(text, text, integer, integer, text) -> text",
      fails = ON_BAD_PATTERN,
      doc = SUBSTRING)
  public static @Nullable String nthMatchWithFlags(
      Regex regex, String text, Bytes pattern, long start, long number, String flags) {
    return groupOfNthMatch(regex, text, pattern, start, number, flags, 0);
  }

  @SqlFunction(
      value = "regexp_substr(text, text, integer, integer) -> text",
      fails = ON_BAD_PATTERN,
      doc = SUBSTRING)
  public static @Nullable String nthMatch(
      Regex regex, String text, Bytes pattern, long start, long number) {
    return nthMatchWithFlags(regex, text, pattern, start, number, "");
  }

  @SqlFunction(
      value = "regexp_substr(text, text, integer) -> text",
      fails = ON_BAD_PATTERN,
      doc = SUBSTRING)
  public static @Nullable String matchFrom(Regex regex, String text, Bytes pattern, long start) {
    return nthMatch(regex, text, pattern, start, 1);
  }

  @SqlFunction(value = "regexp_substr(text, text) -> text", fails = ON_BAD_PATTERN, doc = SUBSTRING)
  public static @Nullable String match(Regex regex, String text, Bytes pattern) {
    return matchFrom(regex, text, pattern, 1);
  }

  @SqlFunction(
      value = {
        "regexp_instr(text, text) -> integer",
        "regexp_instr(text, text, integer) -> integer",
        "regexp_instr(text, text, integer, integer) -> integer",
        "regexp_instr(text, text, integer, integer, integer) -> integer",
        "regexp_instr(text, text, integer, integer, integer, text) -> integer",
        "regexp_instr(text, text, integer, integer, integer, text, integer) -> integer"
      },
      fails = ON_BAD_PATTERN,
      doc =
          "`regexp_instr(text, pattern, start, n, end, flags, group)`: the position of the nth match, or with `end` 1 the position after it; 0 if there is none.")
  public static long position(Regex regex, String text, Bytes pattern, Datum[] given) {
    Datum[] options = {Datum.of(1), Datum.of(1), Datum.of(0), Bytes.EMPTY, Datum.of(0)};
    System.arraycopy(given, 0, options, 0, given.length);
    long end = options[2].asLong();
    if (end != 0 && end != 1) {
      throw invalid("endoption", end);
    }
    var matches =
        new Matches(regex.compile(pattern, options[3].toString()), text, options[0].asLong());
    int group = matches.group(options[1].asLong(), options[4].asLong());
    int at = group < 0 ? -1 : end == 0 ? matches.current.start(group) : matches.current.end(group);
    return at < 0 ? 0 : text.codePointCount(0, at) + 1L;
  }

  @SqlFunction(value = "similar_to_escape(text, text) -> text", doc = SIMILAR)
  public static String similarToWithEscape(String pattern, String escape) {
    return SimilarPattern.toRegularExpression(pattern, escape);
  }

  @SqlFunction(value = "similar_to_escape(text) -> text", doc = SIMILAR)
  public static String similarTo(String pattern) {
    return similarToWithEscape(pattern, "\\");
  }

  private static void requireAtLeast(long min, long value, String parameter) {
    if (value < min) {
      throw invalid(parameter, value);
    }
  }

  private static SqlError invalid(String parameter, long value) {
    return Errors.invalidParameter("invalid value for parameter \"" + parameter + "\": " + value);
  }

  /// The matches from a character position on. After an empty one the search moves on by a whole
  /// character.
  static final class Matches {
    final Search current;
    private final String text;
    private int from;

    Matches(RegularExpression pattern, String text, long start) {
      requireAtLeast(1, start, "start");
      this.current = pattern.search(text);
      this.text = text;
      from =
          start - 1 > text.codePointCount(0, text.length())
              ? Integer.MAX_VALUE
              : text.offsetByCodePoints(0, (int) start - 1);
    }

    /// Moves on by `count` matches, if there are so many.
    boolean skip(long count) {
      long found = 0;
      while (found < count && next()) {
        found++;
      }
      return found == count;
    }

    /// Moves to the match with a number, and returns the index there of a group, or -1 if either is
    /// lacking. In a pattern without groups, 1 is the whole match.
    int group(long number, long group) {
      requireAtLeast(1, number, "n");
      requireAtLeast(0, group, "subexpr");
      return skip(number) && group <= Math.max(current.groupCount(), 1)
          ? (int) Math.min(group, current.groupCount())
          : -1;
    }

    boolean next() {
      if (from > text.length() || !current.find(from)) {
        return false;
      }
      from = current.end(0);
      if (current.start(0) == from) {
        from += from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
      }
      return true;
    }
  }
}
