package skein.engine.time;

import static skein.core.value.Interval.DAYS_PER_MONTH;
import static skein.core.value.Interval.MICROS_PER_DAY;
import static skein.engine.time.Timestamps.MICROS_PER_SECOND;

import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Interval;

/// Arithmetic on intervals. A field that overflows raises 22008.
public final class Intervals {
  public static final Interval ZERO = new Interval(0, 0, 0);

  private static final int SECONDS_PER_DAY = 86_400;

  private Intervals() {}

  public static Interval of(long months, long days, long micros) {
    if (months != (int) months || days != (int) days) {
      throw outOfRange();
    }
    return new Interval((int) months, (int) days, micros);
  }

  public static Interval add(Interval left, Interval right) {
    long micros = left.micros() + right.micros();
    if (((left.micros() ^ micros) & (right.micros() ^ micros)) < 0) {
      throw outOfRange();
    }
    return of((long) left.months() + right.months(), (long) left.days() + right.days(), micros);
  }

  public static Interval subtract(Interval left, Interval right) {
    return of(
        (long) left.months() - right.months(),
        (long) left.days() - right.days(),
        subtractMicros(left.micros(), right.micros()));
  }

  public static Interval negate(Interval interval) {
    return subtract(ZERO, interval);
  }

  public static Interval multiply(Interval interval, double factor) {
    return cascade(
        interval.months() * factor, interval.days() * factor, interval.micros() * factor);
  }

  public static Interval divide(Interval interval, double divisor) {
    if (divisor == 0) {
      throw SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero");
    }
    return cascade(
        interval.months() / divisor, interval.days() / divisor, interval.micros() / divisor);
  }

  /// Turns the fraction of a month into days, and that of a day into time.
  private static Interval cascade(double months, double days, double micros) {
    double extraDays = toSixDecimals(months % 1 * DAYS_PER_MONTH);
    double extraSeconds = toSixDecimals((days % 1 + extraDays - (int) extraDays) * SECONDS_PER_DAY);
    long wholeDays = whole(days) + (long) extraDays + (long) (extraSeconds / SECONDS_PER_DAY);
    return of(
        whole(months),
        wholeDays,
        whole(Math.rint(micros + extraSeconds % SECONDS_PER_DAY * MICROS_PER_SECOND)));
  }

  /// Turns each 24 hours into a day.
  public static Interval justifyHours(Interval interval) {
    long days = interval.days() + interval.micros() / MICROS_PER_DAY;
    long micros = interval.micros() % MICROS_PER_DAY;
    int borrow = borrow(days, micros);
    return of(interval.months(), days - borrow, micros + borrow * MICROS_PER_DAY);
  }

  /// Turns each 30 days into a month.
  public static Interval justifyDays(Interval interval) {
    long months = (long) interval.months() + interval.days() / DAYS_PER_MONTH;
    long days = interval.days() % DAYS_PER_MONTH;
    long borrow = borrow(months, days);
    return of(months - borrow, days + borrow * DAYS_PER_MONTH, interval.micros());
  }

  /// The equal interval whose fields have one sign and are each as large as they can be.
  public static Interval justify(Interval interval) {
    long days =
        (long) interval.months() * DAYS_PER_MONTH
            + interval.days()
            + interval.micros() / MICROS_PER_DAY;
    long micros = interval.micros() % MICROS_PER_DAY;
    int borrow = borrow(days, micros);
    days -= borrow;
    return of(days / DAYS_PER_MONTH, days % DAYS_PER_MONTH, micros + borrow * MICROS_PER_DAY);
  }

  /// The whole part of a number, which must fit 64 bits.
  public static long whole(double value) {
    if (Double.isNaN(value) || Math.abs(value) >= 0x1p63) {
      throw outOfRange();
    }
    return (long) value;
  }

  public static long subtractMicros(long left, long right) {
    long difference = left - right;
    if (((left ^ right) & (left ^ difference)) < 0) {
      throw outOfRange();
    }
    return difference;
  }

  /// What a field must lend the next smaller one for their signs to agree.
  private static int borrow(long larger, long smaller) {
    return Long.signum(larger) == -Long.signum(smaller) ? Long.signum(larger) : 0;
  }

  private static double toSixDecimals(double value) {
    return Math.rint(value * MICROS_PER_SECOND) / MICROS_PER_SECOND;
  }

  public static SqlError outOfRange() {
    return SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range");
  }
}
