package skein.engine.function;

import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Failure.ON_BAD_PATTERN;
import static skein.engine.function.Volatility.STABLE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Interval;
import skein.core.value.TextBuilder;
import skein.engine.text.DateTemplate;
import skein.engine.text.NumberTemplate;
import skein.engine.text.Quoting;

/// Formatting and parsing by templates.
public final class FormatFunctions {
  private static final String FORMAT_DATE = "Formats by a [date template](#templates).";
  private static final String FORMAT_NUMBER = "Formats by a [number template](#templates).";
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:(?<position>\\d{1,9})\\$)?(?<left>-*)(?<width>\\d{1,9})?(?<type>.?)");

  private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  private FormatFunctions() {}

  /// The template that is a call's second argument.
  public static final class Template implements CallState {
    private final CallSite site;
    private final Prepared<DateTemplate> ofDates;
    private final Prepared<NumberTemplate> ofNumbers;

    public Template(CallSite site) {
      this.site = site;
      ofDates = new Prepared<>(site, 1, template -> new DateTemplate(template.toString()));
      ofNumbers = new Prepared<>(site, 1, template -> new NumberTemplate(template.toString()));
    }
  }

  @SqlFunction(
      value = "to_char(timestamp, text) -> text",
      fails = ON_BAD_PATTERN,
      doc = FORMAT_DATE)
  public static @Nullable String formatTimestamp(Template state, long timestamp, Bytes template) {
    return template.length() == 0 ? null : state.ofDates.from(template).format(timestamp, null);
  }

  @SqlFunction(
      value = "to_char(timestamptz, text) -> text",
      volatility = STABLE,
      fails = ON_BAD_PATTERN,
      doc = FORMAT_DATE)
  public static @Nullable String formatInstant(Template state, long instant, Bytes template) {
    return template.length() == 0
        ? null
        : state.ofDates.from(template).format(instant, state.site.zone());
  }

  @SqlFunction(value = "to_char(interval, text) -> text", fails = ON_BAD_PATTERN, doc = FORMAT_DATE)
  public static @Nullable String formatInterval(Template state, Interval interval, Bytes template) {
    return template.length() == 0 ? null : state.ofDates.from(template).format(interval);
  }

  @SqlFunction(
      value = {
        "to_char(integer, text) -> text",
        "to_char(bigint, text) -> text",
        "to_char(numeric, text) -> text"
      },
      fails = ON_BAD_PATTERN,
      doc = FORMAT_NUMBER)
  public static String formatNumber(Template state, BigDecimal number, Bytes template) {
    return state.ofNumbers.from(template).format(number);
  }

  @SqlFunction(
      value = {"to_char(real, text) -> text", "to_char(double, text) -> text"},
      doc = FORMAT_NUMBER)
  public static String formatFloat(Template state, double number, Bytes template) {
    if (!Double.isFinite(number)) {
      throw SqlError.unsupported("formatting NaN or an infinity by a template");
    }
    // A float is rounded as the binary fraction that it is, and ties go to the even digit.
    return state.ofNumbers.from(template).format(new BigDecimal(number), RoundingMode.HALF_EVEN);
  }

  @SqlFunction(
      value = "to_date(text, text) -> date",
      doc = "Parses by a [date template](#templates).")
  public static long parseDate(Template state, String text, Bytes template) {
    return state.ofDates.from(template).parseDate(text);
  }

  @SqlFunction(
      value = "to_timestamp(text, text) -> timestamptz",
      volatility = STABLE,
      doc = "Parses by a [date template](#templates).")
  public static long parseInstant(Template state, String text, Bytes template) {
    return state.ofDates.from(template).parseInstant(text, state.site.zone());
  }

  @SqlFunction(
      value = "to_number(text, text) -> numeric",
      doc = "Parses by a [number template](#templates).")
  public static BigDecimal parseNumber(Template state, String text, Bytes template) {
    return state.ofNumbers.from(template).parse(text);
  }

  @SqlFunction(
      value = "quote_ident(text) -> text",
      fails = NEVER,
      doc = "As a name in SQL, in double quotes if it needs them.")
  public static String quoteIdentifier(String name) {
    return Quoting.identifier(name);
  }

  @SqlFunction(
      value = {"quote_literal(text) -> text", "quote_literal(any) -> text"},
      volatility = STABLE,
      fails = NEVER,
      doc = "As a string constant in SQL.")
  public static String quoteLiteral(CallSite site, Datum value) {
    return Quoting.literal(TextCasts.asText(site, 0, value).toString());
  }

  @SqlFunction(
      value = {"quote_nullable(text) -> text", "quote_nullable(any) -> text"},
      volatility = STABLE,
      acceptsNulls = true,
      fails = NEVER,
      doc = "As `quote_literal`, but NULL gives the word NULL.")
  public static String quoteNullable(CallSite site, @Nullable Datum value) {
    return value == null ? "NULL" : quoteLiteral(site, value);
  }

  @SqlFunction(
      value = {"format(text) -> text", "format(text, any...) -> text"},
      volatility = STABLE,
      acceptsNulls = true,
      doc =
          "Fills in `%s` (text), `%I` (a name) and `%L` (a constant), each perhaps with a position and a width, as in `%2$-10s`.")
  public static @Nullable String format(
      CallSite site, @Nullable String template, @Nullable Datum[] values) {
    if (template == null) {
      return null;
    }
    var result = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(template);
    int position = 0;
    while (specifier.find()) {
      specifier.appendReplacement(result, "");
      if (specifier.group().equals("%%")) {
        result.append('%');
        continue;
      }
      position =
          specifier.group("position") == null
              ? position + 1
              : Integer.parseInt(specifier.group("position"));
      if (position < 1 || position > values.length) {
        throw Errors.invalidParameter("format() has no argument " + position);
      }
      Datum value = values[position - 1];
      String text =
          converted(
              specifier.group("type"),
              value == null ? null : TextCasts.asShown(site, position, value).toString());
      int width = specifier.group("width") == null ? 0 : Integer.parseInt(specifier.group("width"));
      TextBuilder.checkLength((long) result.length() + Math.max(width, text.length()));
      String padding = " ".repeat(Math.max(0, width - text.codePointCount(0, text.length())));
      result.append(specifier.group("left").isEmpty() ? padding + text : text + padding);
    }
    return specifier.appendTail(result).toString();
  }

  private static String converted(String type, @Nullable String text) {
    return switch (type) {
      case "s" -> text == null ? "" : text;
      case "L" -> text == null ? "NULL" : Quoting.literal(text);
      case "I" -> {
        if (text == null) {
          throw SqlError.of(
              SqlState.NULL_VALUE_NOT_ALLOWED,
              "null values cannot be formatted as an SQL identifier");
        }
        yield Quoting.identifier(text);
      }
      case "*" -> throw SqlError.unsupported("a width that format() takes from an argument");
      default ->
          throw Errors.invalidParameter("unrecognized format() type specifier \"" + type + "\"")
              .hint("For a single %% use %%%%.");
    };
  }

  @SqlFunction(
      value = {"pg_size_pretty(bigint) -> text", "pg_size_pretty(numeric) -> text"},
      fails = Failure.NEVER,
      doc = "A number of bytes in the unit that suits it.")
  public static String formatSize(BigDecimal bytes) {
    int unit = 0;
    BigDecimal size = bytes.stripTrailingZeros();
    while (unit < SIZE_UNITS.size() - 1
        && size.abs().compareTo(BigDecimal.valueOf(10 * 1024)) >= 0) {
      size = bytes.divide(BigDecimal.valueOf(1024).pow(++unit), 0, RoundingMode.HALF_UP);
    }
    return size.toPlainString() + " " + SIZE_UNITS.get(unit);
  }
}
