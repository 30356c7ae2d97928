package skein.engine.time;

import java.time.Month;
import java.time.Year;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Converts between days since 1970-01-01 and the calendar, without allocating.
public final class Dates {
  private static final int DAYS_PER_ERA = 146_097;
  private static final int YEARS_PER_ERA = 400;

  /// The arithmetic counts from a 1 March, so that the leap day comes last, and from one so early
  /// that nothing is negative.
  private static final long ERAS_BEFORE_YEAR_ZERO = 1_000_000;

  private static final long ORIGIN_TO_EPOCH = ERAS_BEFORE_YEAR_ZERO * DAYS_PER_ERA + 719_468;

  /// Julian day 0.
  public static final long MIN = of(-4713, 11, 24);

  /// The end of the last whole year whose timestamps fit 64 bits, so that every date has one.
  public static final long MAX = of(294_246, 12, 31);

  private Dates() {}

  /// The date of fields that are known to be valid.
  public static long of(long year, int month, int day) {
    long years = year + ERAS_BEFORE_YEAR_ZERO * YEARS_PER_ERA - (month <= 2 ? 1 : 0);
    int monthsSinceMarch = month <= 2 ? month + 9 : month - 3;
    long leapDays = years / 4 - years / 100 + years / 400;
    return years * 365 + leapDays + (153 * monthsSinceMarch + 2) / 5 + day - 1 - ORIGIN_TO_EPOCH;
  }

  public static boolean isValid(long year, long month, long day) {
    return Math.abs(year) < 10_000_000
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= lengthOfMonth(year, (int) month));
  }

  public static int lengthOfMonth(long year, int month) {
    return Month.of(month).length(Year.isLeap(year));
  }

  public static long year(long date) {
    return fields(date) >> 9;
  }

  public static int month(long date) {
    return (int) (fields(date) >> 5) & 15;
  }

  public static int day(long date) {
    return (int) fields(date) & 31;
  }

  /// From 1 for Monday to 7 for Sunday.
  public static int dayOfWeek(long date) {
    return Math.floorMod(date + 3, 7) + 1;
  }

  public static long dayOfYear(long date) {
    return date - of(year(date), 1, 1) + 1;
  }

  /// The year of the ISO week, which is that of the week's Thursday.
  public static long isoYear(long date) {
    return year(date - dayOfWeek(date) + 4);
  }

  public static long isoWeek(long date) {
    return (dayOfYear(date - dayOfWeek(date) + 4) + 6) / 7;
  }

  /// The same day some months later, or the last of that month if it is shorter.
  public static long plusMonths(long date, long months) {
    long total = year(date) * 12 + month(date) - 1 + months;
    long year = Math.floorDiv(total, 12);
    int month = Math.floorMod(total, 12) + 1;
    return of(year, month, Math.min(day(date), lengthOfMonth(year, month)));
  }

  public static long checked(long date) {
    if (date < MIN || date > MAX) {
      throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date out of range");
    }
    return date;
  }

  /// The year, then 4 bits of month and 5 of day, by Neri and Schneider's Euclidean affine
  /// functions.
  private static long fields(long date) {
    long quarterDays = 4 * (date + ORIGIN_TO_EPOCH) + 3;
    long century = quarterDays / DAYS_PER_ERA;
    int inCentury = (int) (quarterDays - century * DAYS_PER_ERA) | 3;
    int yearOfCentury = inCentury / 1461;
    int sinceMarch = (inCentury - yearOfCentury * 1461) >> 2;
    int monthAndDay = 2141 * sinceMarch + 197_913;
    int wraps = (305 - sinceMarch) >>> 31;
    long year = 100 * century + yearOfCentury + wraps - ERAS_BEFORE_YEAR_ZERO * YEARS_PER_ERA;
    int month = (monthAndDay >> 16) - 12 * wraps;
    return year << 9 | month << 5 | ((monthAndDay & 0xffff) / 2141 + 1);
  }
}
