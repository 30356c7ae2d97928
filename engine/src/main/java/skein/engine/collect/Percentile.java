package skein.engine.collect;

import static java.util.Objects.requireNonNull;

import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.text.ValueText;
import skein.engine.time.Intervals;

/// The value at a fraction of the way through the rows, or an array of those at several.
///
/// @param interpolates whether a place between two rows gives a value between theirs
record Percentile(TypeKind kind, boolean interpolates) implements Collector {
  @Override
  public boolean keepsValues() {
    return false;
  }

  @Override
  public @Nullable Datum collect(GroupRows rows) {
    Datum given = rows.get(1, 0);
    if (!(given instanceof Bytes fractions)) {
      return at(given, rows);
    }
    var values = new ListBuilder();
    PackedList.of(fractions)
        .values(TypeKind.DOUBLE)
        .forEach(fraction -> values.add(at(fraction, rows)));
    return values.build();
  }

  private @Nullable Datum at(@Nullable Datum given, GroupRows rows) {
    if (given == null) {
      return null;
    }
    double fraction = given.asDouble();
    if (!(fraction >= 0 && fraction <= 1)) {
      throw SqlError.of(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
          "percentile value %s is not between 0 and 1",
          ValueText.format(SqlType.DOUBLE, given, ZoneOffset.UTC));
    }
    if (!interpolates) {
      return rows.get(0, Math.max((long) Math.ceil(fraction * rows.size()) - 1, 0));
    }
    double place = fraction * (rows.size() - 1);
    long before = (long) place;
    var low = (Int128) requireNonNull(rows.get(0, before));
    return place == (double) before
        ? low
        : between(low, (Int128) requireNonNull(rows.get(0, before + 1)), place - (double) before);
  }

  private Datum between(Int128 low, Int128 high, double share) {
    if (kind == TypeKind.DOUBLE) {
      return Datum.of(low.asDouble() + share * (high.asDouble() - low.asDouble()));
    }
    Interval span = Intervals.subtract(Interval.of(high), Interval.of(low));
    return Intervals.add(Intervals.multiply(span, share), Interval.of(low)).toBits();
  }
}
