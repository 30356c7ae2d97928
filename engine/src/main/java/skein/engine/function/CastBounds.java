package skein.engine.function;

import java.util.UUID;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;

/// What the lengths, precisions and scales of two types say about a cast between them.
final class CastBounds {
  private static final int MICROSECOND_DIGITS = 6;

  private CastBounds() {}

  /// Whether each value of `source` is a value of `target` with the same bits.
  static boolean changesNoBits(SqlType source, SqlType target) {
    TypeKind from = source.kind();
    return switch (target.kind()) {
      case SMALLINT, INTEGER, BIGINT ->
          isExact(from) && source.scale() == 0 && alwaysFits(source, target);
      case NUMERIC -> source.scale() == target.scale() && alwaysFits(source, target);
      case DOUBLE -> from.isFloat();
      case CHAR -> from == TypeKind.CHAR && alwaysFits(source, target);
      case VARCHAR, TEXT -> from.isText() && alwaysFits(source, target);
      case TIME, TIMESTAMP, TIMESTAMPTZ ->
          from == target.kind() && fractionDigits(source) <= fractionDigits(target);
      case BOOLEAN, REAL, BYTEA, DATE, INTERVAL, UUID, JSON, JSONB -> from == target.kind();
      default -> from.isArray() && changesNoBits(source.element(), target.element());
    };
  }

  /// Whether no value of `source` is too large or too long for `target`.
  static boolean alwaysFits(SqlType source, SqlType target) {
    TypeKind from = source.kind();
    if (from.isArray() && target.kind().isArray()) {
      return alwaysFits(source.element(), target.element());
    }
    if (target.kind().isText()) {
      return target.precision() == SqlType.UNLIMITED
          || (from.isText()
              && source.precision() != SqlType.UNLIMITED
              && source.precision() <= target.precision());
    }
    if (!isExact(from) || !isExact(target.kind())) {
      return false;
    }
    int needed = NumericTypes.wholeDigits(NumericTypes.of(source));
    int offered = NumericTypes.wholeDigits(NumericTypes.of(target));
    boolean mayCarry = source.scale() > target.scale();
    boolean topDigitIsPartial = target.kind().isInteger() && !from.isInteger();
    return (mayCarry || topDigitIsPartial) ? needed < offered : needed <= offered;
  }

  private static boolean isExact(TypeKind kind) {
    return kind.isInteger() || kind == TypeKind.NUMERIC;
  }

  private static int fractionDigits(SqlType type) {
    return type.precision() == SqlType.UNLIMITED ? MICROSECOND_DIGITS : type.precision();
  }
}
