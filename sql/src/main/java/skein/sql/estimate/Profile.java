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
