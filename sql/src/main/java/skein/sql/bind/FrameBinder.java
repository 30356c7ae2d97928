package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.plan.WindowCall;
import skein.core.plan.WindowCall.Bound;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Windows;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Query;
import skein.sql.syntax.Window;
import skein.sql.syntax.Window.Side;

/// Binds the frame of a window.
///
/// @param binder over the window's input
record FrameBinder(
    Context context, Surroundings surroundings, ExpressionBinder binder, Windows windows) {
  WindowCall.Frame bind(Window window) {
    Window.Frame frame = window.frame();
    if (frame == null) {
      return WindowCall.Frame.DEFAULT;
    }
    if (frame.unit() == Window.Unit.GROUPS && window.order().isEmpty()) {
      throw SqlError.of(SqlState.WINDOWING_ERROR, "GROUPS mode requires an ORDER BY clause")
          .at(window.at());
    }
    return new WindowCall.Frame(
        bound(window, frame.unit(), frame.start()),
        bound(window, frame.unit(), frame.end()),
        frame.exclusion());
  }

  private Bound bound(Window window, Window.Unit unit, Window.Bound bound) {
    Expression offset = bound.offset();
    if (offset == null && bound.side() != Side.CURRENT_ROW) {
      return new Bound.Unbounded();
    }
    if (offset != null && unit == Window.Unit.RANGE) {
      return range(window, offset, bound.side() == Side.PRECEDING);
    }
    long count = offset == null ? 0 : count(offset, unit.name());
    long signed = bound.side() == Side.PRECEDING ? -count : count;
    return unit == Window.Unit.ROWS ? new Bound.Rows(signed) : new Bound.Groups(signed);
  }

  private long count(Expression offset, String unit) {
    Operand written = context.alone(unit, surroundings).whole(offset);
    return checked(context.coercions.argument(written, SqlType.BIGINT, unit), unit, offset.at())
        .asLong();
  }

  private Datum checked(RexNode offset, String unit, Position at) {
    Datum value = context.evaluate(offset, unit, at).value();
    if (value == null) {
      throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "frame offset must not be null").at(at);
    }
    TypeKind kind = Rex.type(offset).kind();
    if (ValueOrder.compare(kind, value, Datum.of(0)) < 0
        || (kind.isFloat() && Double.isNaN(value.asDouble()))) {
      throw SqlError.of(
              SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE, "frame offset must not be negative")
          .at(at);
    }
    return value;
  }

  /// The limit is the key plus or minus the offset, in a type in which that cannot overflow or
  /// wrap.
  private Bound range(Window window, Expression written, boolean precedes) {
    Position at = written.at();
    if (window.order().size() != 1) {
      throw SqlError.of(
              SqlState.WINDOWING_ERROR,
              "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
          .at(window.at());
    }
    Query.SortItem order = window.order().getFirst();
    Coercions coercions = context.coercions;
    RexNode sorted = coercions.settle(binder.whole(order.key()));
    SqlType type = Rex.type(sorted);
    SqlType roomy =
        switch (type.kind()) {
          case SMALLINT, INTEGER, BIGINT -> SqlType.numeric(SqlType.MAX_NUMERIC_DIGITS, 0);
          case REAL -> SqlType.DOUBLE;
          case TIME -> SqlType.INTERVAL;
          case NUMERIC, DOUBLE, DATE, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> type;
          default ->
              throw SqlError.unsupported("RANGE with an offset over " + type.kind().sqlName())
                  .at(at);
        };
    boolean isNumber = roomy.kind() == TypeKind.NUMERIC || roomy.kind().isFloat();
    Operand offset =
        coercions.assume(
            context.alone("RANGE", surroundings).whole(written),
            isNumber ? type.kind() : TypeKind.INTERVAL);
    TypeKind given = requireNonNull(offset.kind());
    if (!(type.kind().isInteger()
        ? given.isInteger()
        : TypeCategory.convertsImplicitly(given, isNumber ? roomy.kind() : TypeKind.INTERVAL))) {
      throw SqlError.unsupported(
              "RANGE over %s with an offset of type %s"
                  .formatted(type.kind().sqlName(), given.sqlName()))
          .at(at);
    }
    RexNode amount = coercions.settle(offset);
    var _ = checked(amount, "RANGE", at);
    Operand key = new Operand.Typed(Rex.cast(sorted, roomy), at);
    RexNode limit =
        new CallBinder(context, binder)
            .operation(
                precedes == order.isDescending() ? "+" : "-",
                List.of(key, new Operand.Typed(amount, at)),
                at);
    List<RexNode> sides =
        context.comparisons.align(
            List.of(key, new Operand.Typed(limit, at)), Expr.Comparison.LESS, at);
    if (!RexUtil.isDeterministic(sorted)) {
      throw SqlError.unsupported("RANGE with an offset over a volatile value").at(at);
    }
    return new Bound.Range(windows.column(sides.getFirst()), windows.column(sides.getLast()));
  }
}
