package skein.sql.expression;

import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.Cast;
import skein.engine.function.CastContext;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Notation;
import skein.sql.algebra.EngineOperator;

/// Facts about expressions.
public final class Expressions {
  public static final Expr.Constant TRUE = new Expr.Constant(Datum.of(true), SqlType.BOOLEAN);
  public static final Expr.Constant FALSE = new Expr.Constant(Datum.of(false), SqlType.BOOLEAN);

  private Expressions() {}

  public static ImmutableBitSet columns(Expr expression) {
    return columns(List.of(expression));
  }

  public static ImmutableBitSet columns(List<Expr> expressions) {
    var columns = ImmutableBitSet.builder();
    addColumns(expressions, columns);
    return columns.build();
  }

  private static void addColumns(List<Expr> expressions, ImmutableBitSet.Builder columns) {
    for (Expr expression : expressions) {
      if (expression instanceof Expr.Input input) {
        columns.set(input.index());
      } else {
        addColumns(expression.operands(), columns);
      }
    }
  }

  /// The number of nodes in the expression.
  public static int size(Expr expression) {
    int size = 1;
    for (Expr operand : expression.operands()) {
      size += size(operand);
    }
    return size;
  }

  public static boolean isVolatile(Expr expression) {
    return hasCall(
        expression, call -> FunctionCatalog.implementation(call.function()).isVolatile());
  }

  public static boolean canFail(Expr expression) {
    return hasCall(expression, FunctionCatalog::canFail);
  }

  public static boolean hasCall(Expr expression, Predicate<Expr.Call> test) {
    if (expression instanceof Expr.Call call && test.test(call)) {
      return true;
    }
    for (Expr operand : expression.operands()) {
      if (hasCall(operand, test)) {
        return true;
      }
    }
    return false;
  }

  /// @param notNull the columns that hold no NULL
  public static boolean isNeverNull(Expr expression, ImmutableBitSet notNull) {
    Predicate<Expr> neverNull = operand -> isNeverNull(operand, notNull);
    return switch (expression) {
      case Expr.Input input -> notNull.get(input.index());
      case Expr.Constant constant -> constant.value() != null;
      case Expr.IsNull _ -> true;
      case Expr.Compare compare when compare.comparison() == Comparison.NOT_DISTINCT -> true;
      case Expr.Coalesce coalesce -> coalesce.operands().stream().anyMatch(neverNull);
      case Expr.Call call
          when !EngineOperator.isNullOnlyForNull(FunctionCatalog.overload(call.function())) ->
          false;
      default -> expression.operands().stream().allMatch(neverNull);
    };
  }

  /// What `expression` casts, or null if it is no cast.
  public static @Nullable Expr castOperand(Expr expression) {
    return expression instanceof Expr.Call call
            && FunctionCatalog.overload(call.function()).notation() == Notation.CAST
        ? call.operands().getFirst()
        : null;
  }

  /// The expression without a cast that keeps every number as it is.
  public static Expr sameValues(Expr expression) {
    Expr operand = castOperand(expression);
    return operand != null
            && isExact(operand.type())
            && isExact(expression.type())
            && expression.type().scale() >= operand.type().scale()
        ? operand
        : expression;
  }

  private static boolean isExact(SqlType type) {
    return type.kind().isInteger() || type.kind() == TypeKind.NUMERIC;
  }

  /// Whether every value of `source` is held in `target` with the same bits.
  public static boolean isHeldAlike(SqlType source, SqlType target) {
    Cast cast = FunctionCatalog.cast(source, target, CastContext.EXPLICIT);
    return cast != null && cast.changesNoBits();
  }

  /// The comparison that holds with the operands swapped.
  public static Comparison mirror(Comparison comparison) {
    return switch (comparison) {
      case LESS -> Comparison.GREATER;
      case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
      case GREATER -> Comparison.LESS;
      case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> comparison;
    };
  }
}
