package skein.sql.estimate;

import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;

/// What is expected of a column's values.
///
/// @param domain how many values the column draws from; a filter on another column leaves this
///   alone, which is what keeps the estimate of a join with a filtered table right
/// @param distinct how many of those occur
/// @param min NaN if unknown, as is `max`
public record Profile(double domain, double distinct, double nullShare, double min, double max) {
  private static final double UNKNOWN_NULL_SHARE = 0.01;
  private static final double NARROW_OVERLAP = 0.1;

  /// Statistics cannot show that every row has a match, and a query that asks expects some not to.
  public static final double LEAST_UNMATCHED_SHARE = 0.1;

  public Profile {
    domain = Math.max(domain, 1);
    distinct = Math.clamp(distinct, 1, domain);
  }

  public static Profile of(double distinct) {
    return new Profile(distinct, distinct, UNKNOWN_NULL_SHARE, Double.NaN, Double.NaN);
  }

  /// A value's place on the scale of `min` and `max`; NaN for a type without one.
  static double position(@Nullable Datum value, SqlType type) {
    if (!(value instanceof Int128 bits) || type.kind() == TypeKind.INTERVAL) {
      return Double.NaN;
    }
    if (type.kind().isFloat()) {
      return bits.asDouble();
    }
    double unscaled = bits.fitsLong() ? (double) bits.low() : bits.toBigInteger().doubleValue();
    return unscaled / Math.pow(10, type.scale());
  }

  public boolean hasRange() {
    return Double.isFinite(max - min);
  }

  /// The domain that counts in a join with `other`. A calendar spans far more days than the facts
  /// that refer to it, and a query that picks some days picks them from among those with facts.
  public double domainAgainst(Profile other) {
    double overlap = (Math.min(max, other.max) - Math.max(min, other.min)) / (max - min);
    return overlap > 0 && overlap < NARROW_OVERLAP ? Math.max(domain * overlap, distinct) : domain;
  }

  /// On the side of an outer join that may find no match.
  public Profile outerJoined() {
    return new Profile(domain, distinct, Math.max(nullShare, LEAST_UNMATCHED_SHARE), min, max);
  }

  Profile withRange(double newMin, double newMax) {
    return new Profile(domain, distinct, nullShare, newMin, newMax);
  }

  /// After a filter on this very column has kept `share` of the rows.
  Profile narrowed(double share) {
    return new Profile(domain * share, distinct * share, nullShare, min, max);
  }

  /// After `kept` of `rows` rows were drawn at random.
  public Profile sampled(double rows, double kept) {
    if (kept >= rows) {
      return this;
    }
    double missed = Math.pow(1 - kept / rows, Math.max(rows / distinct, 1));
    return new Profile(domain, Math.min(distinct * (1 - missed), kept), nullShare, min, max);
  }
}
