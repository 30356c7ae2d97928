package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.engine.function.CastContext;
import skein.engine.function.FunctionCatalog;

/// PostgreSQL's families of types. Where several types would do, the preferred one of the family
/// wins.
enum TypeCategory {
  BOOLEAN,
  NUMBER,
  STRING,
  DATETIME,
  TIMESPAN,
  ARRAY,
  OTHER;

  private static final Map<TypeKind, Set<TypeKind>> IMPLICIT_TARGETS = implicitTargets();

  private static Map<TypeKind, Set<TypeKind>> implicitTargets() {
    var all = new EnumMap<TypeKind, Set<TypeKind>>(TypeKind.class);
    for (TypeKind source : TypeKind.values()) {
      var targets = EnumSet.of(source);
      for (TypeKind target : TypeKind.values()) {
        if (FunctionCatalog.castContext(source, target) == CastContext.IMPLICIT) {
          targets.add(target);
        }
      }
      all.put(source, targets);
    }
    return all;
  }

  static TypeCategory of(TypeKind kind) {
    return switch (kind) {
      case BOOLEAN -> BOOLEAN;
      case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC -> NUMBER;
      case CHAR, VARCHAR, TEXT -> STRING;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DATETIME;
      case INTERVAL -> TIMESPAN;
      case BYTEA, UUID, JSON, JSONB -> OTHER;
      default -> ARRAY;
    };
  }

  static boolean isPreferred(TypeKind kind) {
    return switch (kind.element()) {
      case BOOLEAN, DOUBLE, TEXT, TIMESTAMPTZ, INTERVAL -> true;
      default -> false;
    };
  }

  static boolean convertsImplicitly(TypeKind source, TypeKind target) {
    return requireNonNull(IMPLICIT_TARGETS.get(source)).contains(target);
  }

  /// The kind in which values of two kinds meet, or null if they cannot.
  static @Nullable TypeKind common(TypeKind left, TypeKind right) {
    if (left == right) {
      return left;
    }
    if (left.isArray() && right.isArray()) {
      TypeKind element = common(left.element(), right.element());
      return element == null ? null : element.array();
    }
    if (left.isText() && right.isText()) {
      return TypeKind.TEXT;
    }
    if (convertsImplicitly(left, right)) {
      return right;
    }
    return convertsImplicitly(right, left) ? left : null;
  }

  /// Whether an operator computes in double precision although no operand has that type. PostgreSQL
  /// gets this from operators that mix real with double precision, which Skein has no need of.
  static boolean mixesRealWithExact(@Nullable TypeKind left, @Nullable TypeKind right) {
    return left != null
        && right != null
        && of(left) == NUMBER
        && of(right) == NUMBER
        && (left == TypeKind.REAL) != (right == TypeKind.REAL);
  }
}
