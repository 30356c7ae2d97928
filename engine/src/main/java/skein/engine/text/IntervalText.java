package skein.engine.text;

import static skein.engine.time.DateUnit.DAY;
import static skein.engine.time.DateUnit.HOUR;
import static skein.engine.time.DateUnit.MINUTE;
import static skein.engine.time.DateUnit.MONTH;
import static skein.engine.time.DateUnit.SECOND;
import static skein.engine.time.DateUnit.WEEK;
import static skein.engine.time.DateUnit.YEAR;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Interval;
import skein.engine.time.DateUnit;
import skein.engine.time.Intervals;
import skein.engine.time.Truncation;

/// Formats intervals in PostgreSQL's style. Parses that, SQL's and ISO 8601's.
final class IntervalText {
  private static final int MAX_BYTES = 256;
  private static final String NUMBER = "[+-]?\\s*(?:\\d+\\.?\\d*|\\.\\d+)";
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          [\\s,@]*(?:
            (?<sign>[+-]?)\\s*(?:
              (?<hours>\\d+):(?<minutes>\\d+)(?::(?<seconds>\\d+\\.?\\d*))? | (?<years>\\d+)-(?<months>\\d+))
            | (?<amount>%s)\\s*(?:(?!ago)(?<unit>[a-z]+)|(?=(?<timeFollows>[+-]?\\d+(?::|$)))|)
          )(?!\\.)
          """
              .formatted(NUMBER),
          Pattern.COMMENTS);
  private static final Pattern ISO =
      Pattern.compile(
          "p(?=.)(?:#y)?(?:#m)?(?:#w)?(?:#d)?(?:t(?:#h)?(?:#m)?(?:#s)?)?"
              .replace("#", "(" + NUMBER + ")"));
  private static final List<DateUnit> ISO_UNITS =
      List.of(YEAR, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND);

  private final Bytes text;
  private final Set<DateUnit> seen = EnumSet.noneOf(DateUnit.class);
  private long months;
  private int days;
  private long micros;

  private IntervalText(Bytes text) {
    this.text = text;
  }

  /// @param lastField the unit of a bare number; whatever is smaller, fractions of seconds aside,
  ///   is cut off
  static Interval parse(Bytes text, DateUnit lastField) {
    var parser = new IntervalText(text);
    try {
      Interval interval = parser.read(lastField);
      return lastField == SECOND ? interval : Truncation.ofInterval(lastField, interval);
    } catch (ArithmeticException e) {
      throw parser.fieldOverflow().causedBy(e);
    }
  }

  private Interval read(DateUnit defaultUnit) {
    require(text.length() <= MAX_BYTES);
    String folded = Input.folded(text.data(), text.start(), text.end());
    if (folded.matches("[+-]?infinity")) {
      throw SqlError.unsupported("an infinite interval");
    }
    boolean isAgo = folded.endsWith(" ago");
    Matcher iso = ISO.matcher(folded);
    if (iso.matches()) {
      for (int field = 0; field < ISO_UNITS.size(); field++) {
        if (iso.group(field + 1) != null) {
          add(iso.group(field + 1), ISO_UNITS.get(field));
        }
      }
    } else {
      int end =
          isAgo
              ? folded.substring(0, folded.length() - "ago".length()).stripTrailing().length()
              : folded.length();
      Matcher token = TOKEN.matcher(folded);
      for (int at = 0; at < end; at = token.end()) {
        require(token.region(at, end).lookingAt());
        read(token, defaultUnit);
      }
    }
    require(!seen.isEmpty());
    var interval = Intervals.of(months, days, micros);
    return isAgo ? Intervals.negate(interval) : interval;
  }

  private void read(Matcher token, DateUnit defaultUnit) {
    String sign = token.group("sign");
    if (token.group("hours") != null) {
      String seconds = Objects.requireNonNullElse(token.group("seconds"), "0");
      requireBelow(60, token.group("minutes"));
      requireBelow(61, seconds);
      add(sign + token.group("hours"), HOUR);
      add(sign + token.group("minutes"), MINUTE);
      add(sign + seconds, SECOND);
    } else if (token.group("years") != null) {
      requireBelow(12, token.group("months"));
      add(sign + token.group("years"), YEAR);
      add(sign + token.group("months"), MONTH);
    } else if (token.group("unit") != null) {
      add(token.group("amount"), DateUnit.find(token.group("unit")));
    } else {
      // A number before a time counts days, and so does the first of two under DAY TO HOUR.
      String following = token.group("timeFollows");
      boolean isDays = following != null && (following.endsWith(":") || defaultUnit == HOUR);
      add(token.group("amount"), isDays ? DAY : defaultUnit);
    }
  }

  private void add(String number, @Nullable DateUnit unit) {
    if (unit == null
        || unit == DateUnit.QUARTER
        || DateUnit.MILLENNIUM.isShorterThan(unit)
        || !seen.add(unit)) {
      throw invalid();
    }
    var amount = new BigDecimal(CharMatcher.whitespace().removeFrom(number));
    if (unit.isShorterThan(DAY)) {
      addMicros(times(amount, unit.micros()));
    } else if (unit.isShorterThan(MONTH)) {
      addDays(times(amount, unit.micros() / Interval.MICROS_PER_DAY));
    } else if (unit == MONTH) {
      months = Math.addExact(months, amount.toBigInteger().longValueExact());
      addDays(times(amount.remainder(BigDecimal.ONE), Interval.DAYS_PER_MONTH));
    } else {
      months = Math.addExact(months, rounded(times(amount, unit.months())));
    }
  }

  private void addDays(BigDecimal amount) {
    days = Math.addExact(days, amount.toBigInteger().intValueExact());
    addMicros(times(amount.remainder(BigDecimal.ONE), Interval.MICROS_PER_DAY));
  }

  private void addMicros(BigDecimal amount) {
    micros = Math.addExact(micros, rounded(amount));
  }

  private static BigDecimal times(BigDecimal amount, long factor) {
    return amount.multiply(BigDecimal.valueOf(factor));
  }

  private static long rounded(BigDecimal amount) {
    return amount.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
  }

  private void require(boolean isWellFormed) {
    if (!isWellFormed) {
      throw invalid();
    }
  }

  private void requireBelow(int limit, String number) {
    if (Double.parseDouble(number) >= limit) {
      throw fieldOverflow();
    }
  }

  private SqlError invalid() {
    return Input.invalid(TypeKind.INTERVAL, text.data(), text.start(), text.end());
  }

  private SqlError fieldOverflow() {
    return SqlError.of(
        SqlState.INTERVAL_FIELD_OVERFLOW,
        "interval field value out of range: %s",
        Input.quoted(text.data(), text.start(), text.end()));
  }

  /// A positive field shows its sign if it follows a negative one.
  static String format(Interval interval) {
    var text = new StringBuilder();
    int[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
    String[] units = {" year", " mon", " day"};
    String separator = "";
    String plus = "";
    for (int field = 0; field < amounts.length; field++) {
      int amount = amounts[field];
      if (amount != 0) {
        text.append(separator)
            .append(amount > 0 ? plus : "")
            .append(amount)
            .append(units[field])
            .append(amount == 1 ? "" : "s");
        separator = " ";
        plus = amount < 0 ? "+" : "";
      }
    }
    if (interval.micros() != 0 || text.isEmpty()) {
      text.append(separator).append(interval.micros() < 0 ? "-" : plus);
      DateTimeText.appendTime(text, interval.micros());
    }
    return text.toString();
  }
}
