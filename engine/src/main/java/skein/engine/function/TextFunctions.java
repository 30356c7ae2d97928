package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Failure.ON_BAD_PATTERN;
import static skein.engine.function.Volatility.STABLE;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.TextBuilder;
import skein.engine.text.ByteSearch;
import skein.engine.text.CharacterTypes;
import skein.engine.text.Utf8;

/// Functions on text. They work on its UTF-8 bytes, count characters from 1, and return a view of
/// their argument wherever the result is a part of it.
public final class TextFunctions {
  private static final Bytes BLANK = Bytes.of(" ");
  private static final String CONCATENATE =
      "Joins two values, of which one is text; NULL if either is.";

  private TextFunctions() {}

  /// The search for a call's second argument.
  public static final class Needle implements CallState {
    private final Prepared<ByteSearch> search;

    public Needle(CallSite site) {
      search = new Prepared<>(site, 1, ByteSearch::new);
    }

    /// The index in the array of `text` of the first occurrence from `from` on, or -1.
    int find(Bytes needle, Bytes text, int from) {
      return search.from(needle).find(text.data(), from, text.end());
    }
  }

  @SqlFunction(
      value = {"text || text -> text", "bytea || bytea -> bytea"},
      doc = "Joins two strings; NULL if either is.")
  public static Bytes concatenate(Bytes left, Bytes right) {
    var result = new TextBuilder((long) left.length() + right.length());
    result.append(left);
    result.append(right);
    return result.build();
  }

  @SqlFunction(
      value = {"text || any -> text", "any || text -> text"},
      volatility = STABLE,
      doc = CONCATENATE)
  public static Bytes concatenateAny(CallSite site, Datum left, Datum right) {
    return concatenate(TextCasts.asText(site, 0, left), TextCasts.asText(site, 1, right));
  }

  @SqlFunction(
      value = "concat(any...) -> text",
      volatility = STABLE,
      acceptsNulls = true,
      doc = "Joins the text of the arguments that are not NULL.")
  public static Bytes concat(CallSite site, @Nullable Datum[] values) {
    return joined(site, Bytes.EMPTY, values);
  }

  @SqlFunction(
      value = "concat_ws(text, any...) -> text",
      volatility = STABLE,
      acceptsNulls = true,
      doc = "As `concat`, with the first argument between the others.")
  public static @Nullable Bytes concatWithSeparator(
      CallSite site, @Nullable Bytes separator, @Nullable Datum[] values) {
    return separator == null ? null : joined(site, separator, values);
  }

  private static Bytes joined(CallSite site, Bytes separator, @Nullable Datum[] values) {
    var result = new TextBuilder(64);
    int firstArgument = site.argumentTypes().size() - values.length;
    Bytes before = Bytes.EMPTY;
    for (int i = 0; i < values.length; i++) {
      Datum value = values[i];
      if (value != null) {
        result.append(before);
        result.append(TextCasts.asShown(site, firstArgument + i, value));
        before = separator;
      }
    }
    return result.build();
  }

  @SqlFunction(
      value = {
        "length(text) -> integer",
        "char_length(text) -> integer",
        "character_length(text) -> integer"
      },
      fails = NEVER,
      doc = "The number of characters.")
  public static long length(Bytes text) {
    return Utf8.length(text);
  }

  @SqlFunction(
      value = {
        "octet_length(text) -> integer",
        "octet_length(char) -> integer",
        "octet_length(bytea) -> integer",
        "length(bytea) -> integer"
      },
      fails = NEVER,
      doc = "The number of bytes.")
  public static long octetLength(CallSite site, Bytes value) {
    return (long) value.length() + CharacterTypes.padding(site.argumentTypes().getFirst(), value);
  }

  @SqlFunction(
      value = {"bit_length(text) -> integer", "bit_length(bytea) -> integer"},
      doc = "The number of bits.")
  public static long bitLength(Bytes value) {
    return IntegerFunctions.checkInteger((long) Byte.SIZE * value.length());
  }

  @SqlFunction(value = "lower(text) -> text", fails = NEVER, doc = "In lower case.")
  public static Bytes lower(Bytes text) {
    return Utf8.toLowerCase(text);
  }

  @SqlFunction(value = "upper(text) -> text", fails = NEVER, doc = "In upper case.")
  public static Bytes upper(Bytes text) {
    return Utf8.toUpperCase(text);
  }

  @SqlFunction(
      value = "initcap(text) -> text",
      fails = NEVER,
      doc = "With the first letter of each word in upper case, and the rest in lower case.")
  public static String capitalize(String text) {
    var result = new StringBuilder(text.length());
    boolean isInWord = false;
    for (int character : text.codePoints().toArray()) {
      result.appendCodePoint(
          isInWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
      isInWord = Character.isLetterOrDigit(character);
    }
    return result.toString();
  }

  @SqlFunction(
      value = {"substring(text, integer) -> text", "substr(text, integer) -> text"},
      fails = NEVER,
      doc = "From a position to the end.")
  public static Bytes substringFrom(Bytes text, long position) {
    return new Bytes(
        text.data(), Utf8.skip(text.data(), text.start(), text.end(), position - 1), text.end());
  }

  @SqlFunction(
      value = {
        "substring(text, integer, integer) -> text",
        "substr(text, integer, integer) -> text"
      },
      fails = ON_BAD_PATTERN,
      doc = "`substring(text FROM position FOR count)`.")
  public static Bytes substring(Bytes text, long position, long count) {
    int start = Utf8.skip(text.data(), text.start(), text.end(), position - 1);
    return new Bytes(
        text.data(),
        start,
        Utf8.skip(text.data(), start, text.end(), countFromStart(position, count)));
  }

  /// How many of `count` places from `position` do not lie before the first.
  static long countFromStart(long position, long count) {
    if (count < 0) {
      throw SqlError.of(SqlState.SUBSTRING_ERROR, "negative substring length not allowed");
    }
    return count + Math.min(position - 1, 0);
  }

  @SqlFunction(
      value = "left(text, integer) -> text",
      fails = NEVER,
      doc = "The first characters, or with a negative count all but the last.")
  public static Bytes left(Bytes text, long count) {
    int end =
        count < 0
            ? Utf8.skipBack(text.data(), text.start(), text.end(), -count)
            : Utf8.skip(text.data(), text.start(), text.end(), count);
    return new Bytes(text.data(), text.start(), end);
  }

  @SqlFunction(
      value = "right(text, integer) -> text",
      fails = NEVER,
      doc = "The last characters, or with a negative count all but the first.")
  public static Bytes right(Bytes text, long count) {
    int start =
        count < 0
            ? Utf8.skip(text.data(), text.start(), text.end(), -count)
            : Utf8.skipBack(text.data(), text.start(), text.end(), count);
    return new Bytes(text.data(), start, text.end());
  }

  @SqlFunction(
      value = "overlay(text, text, integer, integer) -> text",
      doc = "`overlay(text PLACING other FROM position FOR count)`.")
  public static Bytes overlay(Bytes text, Bytes other, long position, long count) {
    return concatenate(
        concatenate(substring(text, 1, position - 1), other),
        substringFrom(text, IntegerFunctions.addInteger(position, count)));
  }

  @SqlFunction(
      value = "overlay(text, text, integer) -> text",
      doc = "Overwrites as many characters as the second argument has.")
  public static Bytes overwrite(Bytes text, Bytes other, long position) {
    return overlay(text, other, position, length(other));
  }

  @SqlFunction(
      value = {"strpos(text, text) -> integer", "position(text, text) -> integer"},
      fails = NEVER,
      doc = "Where the second first occurs in the first, or 0; also `position(second IN first)`.")
  public static long position(Needle search, Bytes text, Bytes needle) {
    int at = search.find(needle, text, text.start());
    return at < 0 ? 0 : Utf8.length(text.data(), text.start(), at) + 1L;
  }

  @SqlFunction(
      value = {"starts_with(text, text) -> boolean", "text ^@ text -> boolean"},
      fails = NEVER,
      doc = "Whether the first begins with the second.")
  public static boolean startsWith(Needle state, Bytes text, Bytes prefix) {
    return state.search.from(prefix).isAt(text.data(), text.start(), text.end());
  }

  @SqlFunction(
      value = "replace(text, text, text) -> text",
      doc = "Replaces each occurrence of the second with the third.")
  public static Bytes replace(Needle search, Bytes text, Bytes needle, Bytes replacement) {
    int at = needle.length() == 0 ? -1 : search.find(needle, text, text.start());
    if (at < 0) {
      return text;
    }
    var result = new TextBuilder(text.length());
    int copied = text.start();
    for (; at >= 0; at = search.find(needle, text, copied)) {
      result.append(text.data(), copied, at);
      result.append(replacement);
      copied = at + needle.length();
    }
    result.append(text.data(), copied, text.end());
    return result.build();
  }

  @SqlFunction(
      value = "split_part(text, text, integer) -> text",
      doc = "One of the fields between delimiters; a negative number counts from the end.")
  public static Bytes splitPart(Needle search, Bytes text, Bytes delimiter, long field) {
    if (field == 0) {
      throw Errors.invalidParameter("field position must not be zero");
    }
    if (delimiter.length() == 0) {
      return Math.abs(field) == 1 ? text : Bytes.EMPTY;
    }
    long delimitersBefore =
        field > 0 ? field - 1 : field + 1 + occurrences(search, text, delimiter);
    int start = text.start();
    for (; delimitersBefore != 0; delimitersBefore--) {
      int at = search.find(delimiter, text, start);
      if (at < 0) {
        return Bytes.EMPTY;
      }
      start = at + delimiter.length();
    }
    int end = search.find(delimiter, text, start);
    return new Bytes(text.data(), start, end < 0 ? text.end() : end);
  }

  private static int occurrences(Needle search, Bytes text, Bytes needle) {
    int count = 0;
    for (int at = search.find(needle, text, text.start());
        at >= 0;
        at = search.find(needle, text, at + needle.length())) {
      count++;
    }
    return count;
  }

  @SqlFunction(
      value = "translate(text, text, text) -> text",
      doc =
          "Replaces each character of the second with the one at its place in the third, or drops it.")
  public static String translate(String text, String from, String to) {
    int[] sources = from.codePoints().toArray();
    int[] targets = to.codePoints().toArray();
    var result = new StringBuilder(text.length());
    for (int character : text.codePoints().toArray()) {
      int index = Ints.indexOf(sources, character);
      if (index < targets.length) {
        result.appendCodePoint(index < 0 ? character : targets[index]);
      }
    }
    return result.toString();
  }

  @SqlFunction(
      value = "ltrim(text, text) -> text",
      fails = NEVER,
      doc = "Removes the given characters, or blanks, from the start.")
  public static Bytes trimStart(Bytes text, Bytes characters) {
    int start = text.start();
    while (start < text.end()) {
      int next = Utf8.next(text.data(), start, text.end());
      if (!isAmong(characters, text.data(), start, next)) {
        break;
      }
      start = next;
    }
    return new Bytes(text.data(), start, text.end());
  }

  @SqlFunction(
      value = "rtrim(text, text) -> text",
      fails = NEVER,
      doc = "Removes the given characters, or blanks, from the end.")
  public static Bytes trimEnd(Bytes text, Bytes characters) {
    int end = text.end();
    while (end > text.start()) {
      int previous = Utf8.skipBack(text.data(), text.start(), end, 1);
      if (!isAmong(characters, text.data(), previous, end)) {
        break;
      }
      end = previous;
    }
    return new Bytes(text.data(), text.start(), end);
  }

  private static boolean isAmong(Bytes characters, byte[] data, int start, int end) {
    for (int at = characters.start(); at + end - start <= characters.end(); at++) {
      if (characters.data()[at] == data[start]
          && Arrays.equals(characters.data(), at, at + end - start, data, start, end)) {
        return true;
      }
    }
    return false;
  }

  @SqlFunction(
      value = "btrim(text, text) -> text",
      fails = NEVER,
      doc = "Removes the given characters, or blanks, from both ends; also `trim(...)`.")
  public static Bytes trim(Bytes text, Bytes characters) {
    return trimEnd(trimStart(text, characters), characters);
  }

  @SqlFunction(
      value = "ltrim(text) -> text",
      fails = NEVER,
      doc = "Removes the given characters, or blanks, from the start.")
  public static Bytes trimBlanksAtStart(Bytes text) {
    return trimStart(text, BLANK);
  }

  @SqlFunction(
      value = "rtrim(text) -> text",
      fails = NEVER,
      doc = "Removes the given characters, or blanks, from the end.")
  public static Bytes trimBlanksAtEnd(Bytes text) {
    return trimEnd(text, BLANK);
  }

  @SqlFunction(
      value = "btrim(text) -> text",
      fails = NEVER,
      doc = "Removes the given characters, or blanks, from both ends; also `trim(...)`.")
  public static Bytes trimBlanks(Bytes text) {
    return trim(text, BLANK);
  }

  @SqlFunction(
      value = "lpad(text, integer, text) -> text",
      doc = "Fills on the left, by default with blanks, or cuts to a length.")
  public static Bytes padStart(Bytes text, long length, Bytes fill) {
    return concatenate(filling(fill, length - length(text)), left(text, Math.max(length, 0)));
  }

  @SqlFunction(
      value = "rpad(text, integer, text) -> text",
      doc = "Fills on the right, by default with blanks, or cuts to a length.")
  public static Bytes padEnd(Bytes text, long length, Bytes fill) {
    return concatenate(left(text, Math.max(length, 0)), filling(fill, length - length(text)));
  }

  @SqlFunction(
      value = "lpad(text, integer) -> text",
      doc = "Fills on the left, by default with blanks, or cuts to a length.")
  public static Bytes padStartWithBlanks(Bytes text, long length) {
    return padStart(text, length, BLANK);
  }

  @SqlFunction(
      value = "rpad(text, integer) -> text",
      doc = "Fills on the right, by default with blanks, or cuts to a length.")
  public static Bytes padEndWithBlanks(Bytes text, long length) {
    return padEnd(text, length, BLANK);
  }

  private static Bytes filling(Bytes fill, long characters) {
    return fill.length() == 0 || characters <= 0
        ? Bytes.EMPTY
        : left(repeat(fill, Math.ceilDiv(characters, length(fill))), characters);
  }

  @SqlFunction(value = "repeat(text, integer) -> text", doc = "So many copies.")
  public static Bytes repeat(Bytes text, long count) {
    var result = new TextBuilder(0);
    result.repeat(text, count);
    return result.build();
  }

  @SqlFunction(
      value = "reverse(text) -> text",
      fails = NEVER,
      doc = "The characters in reverse order.")
  public static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  @SqlFunction(
      value = "ascii(text) -> integer",
      fails = NEVER,
      doc = "The code point of the first character.")
  public static long firstCodePoint(Bytes text) {
    return text.length() == 0 ? 0 : left(text, 1).toString().codePointAt(0);
  }

  @SqlFunction(value = "chr(integer) -> text", doc = "The character with a code point.")
  public static String character(long codePoint) {
    if (codePoint < 0) {
      throw Errors.invalidParameter("character number must be positive");
    }
    if (codePoint == 0
        || codePoint > Character.MAX_CODE_POINT
        || Character.getType((int) codePoint) == Character.SURROGATE) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "requested character not valid for encoding: %d",
          codePoint);
    }
    return Character.toString((int) codePoint);
  }
}
