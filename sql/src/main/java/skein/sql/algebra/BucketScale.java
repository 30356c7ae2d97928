package skein.sql.algebra;

import org.apache.calcite.rex.RexNode;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Interval;

/// Numbers the buckets of a call of `time_bucket`, so that those without rows can be counted off.
///
/// @param type of the values and of the buckets' starts
/// @param zone for a `timestamptz`, whose wall clock the buckets follow
public record BucketScale(RexNode width, SqlType type, RexNode zone) {
  /// The number of the bucket that holds `value`.
  public RexNode number(RexNode value) {
    if (type.kind().isInteger()) {
      return Rex.call(
          "bucket_number(bigint,bigint)",
          Rex.cast(width, SqlType.BIGINT),
          Rex.cast(value, SqlType.BIGINT));
    }
    RexNode local =
        type.kind() == TypeKind.TIMESTAMPTZ
            ? Rex.call("timezone(text,timestamptz)", zone, value)
            : Rex.cast(value, SqlType.TIMESTAMP);
    return Rex.call("bucket_number(interval,timestamp)", width, local);
  }

  RexNode start(RexNode number) {
    if (type.kind().isInteger()) {
      return Rex.cast(Rex.call("*(bigint,bigint)", Rex.cast(width, SqlType.BIGINT), number), type);
    }
    RexNode local = Rex.call("bucket_start(interval,bigint)", width, number);
    return type.kind() == TypeKind.TIMESTAMPTZ
        ? Rex.call("timezone(text,timestamp)", zone, local)
        : Rex.cast(local, type);
  }

  /// False for a bucket that a change of the zone's clocks skips.
  RexNode exists(RexNode number) {
    return type.kind() == TypeKind.TIMESTAMPTZ
        ? Rex.compare(Expr.Comparison.EQUAL, number(start(number)), number)
        : Rex.TRUE;
  }

  /// The value that is next above or below `value`.
  public RexNode neighbor(RexNode value, int direction) {
    return switch (type.kind()) {
      case DATE ->
          Rex.call("+(date,integer)", value, Rex.constant(Datum.of(direction), SqlType.INTEGER));
      case TIMESTAMP, TIMESTAMPTZ ->
          Rex.call(
              type.kind() == TypeKind.TIMESTAMP
                  ? "+(timestamp,interval)"
                  : "+(timestamptz,interval)",
              value,
              Rex.constant(new Interval(0, 0, direction).toBits(), SqlType.INTERVAL));
      default -> Rex.plus(Rex.cast(value, SqlType.BIGINT), direction);
    };
  }
}
