package skein.engine.scan;

import java.util.List;
import skein.core.plan.Expr;
import skein.core.type.TypeKind;
import skein.core.value.ValueOrder;
import skein.engine.block.RowGroup;

/// Judges a condition for a whole row group from the bounds of its columns.
final class BoundsJudge {
  /// A null count that is neither none nor all.
  static final int UNKNOWN_NULLS = -1;

  private BoundsJudge() {}

  static Verdict judge(Expr condition, GroupCursor group) {
    return switch (condition) {
      case Expr.And(var operands) -> combine(operands, group, Verdict.NONE, Verdict.ALL);
      case Expr.Or(var operands) -> combine(operands, group, Verdict.ALL, Verdict.NONE);
      case Expr.IsNull(Expr.Input input) -> byNulls(input, group, Verdict.ALL, Verdict.NONE);
      case Expr.Not(Expr.IsNull(Expr.Input input)) ->
          byNulls(input, group, Verdict.NONE, Verdict.ALL);
      case Expr.In(Expr.Input input, var values) ->
          values.stream()
                  .allMatch(
                      value ->
                          judge(new Limit(input, Expr.Comparison.EQUAL, value), group)
                              == Verdict.NONE)
              ? Verdict.NONE
              : Verdict.SOME;
      default -> {
        Limit limit = Limit.of(condition);
        yield limit == null ? Verdict.SOME : judge(limit, group);
      }
    };
  }

  private static Verdict combine(
      List<Expr> operands, GroupCursor group, Verdict decisive, Verdict neutral) {
    Verdict result = neutral;
    for (Expr operand : operands) {
      Verdict verdict = judge(operand, group);
      if (verdict == decisive) {
        return decisive;
      }
      result = verdict == neutral ? result : Verdict.SOME;
    }
    return result;
  }

  private static Verdict byNulls(
      Expr.Input input, GroupCursor group, Verdict ifAllNull, Verdict ifNoneNull) {
    int nulls = group.bounds(input.index()).nullCount();
    if (nulls == 0) {
      return ifNoneNull;
    }
    return nulls == group.rowCount() ? ifAllNull : Verdict.SOME;
  }

  private static Verdict judge(Limit limit, GroupCursor group) {
    RowGroup.Bounds bounds = group.bounds(limit.column().index());
    TypeKind kind = limit.column().type().kind();
    int lowest =
        bounds.min() == null
            ? -1
            : Integer.signum(ValueOrder.compare(kind, bounds.min(), limit.value()));
    int highest =
        bounds.max() == null
            ? 1
            : Integer.signum(ValueOrder.compare(kind, bounds.max(), limit.value()));
    boolean any = false;
    boolean all = bounds.nullCount() == 0;
    for (int sign = lowest; sign <= highest; sign++) {
      any |= limit.holdsFor(sign);
      all &= limit.holdsFor(sign);
    }
    if (!any || bounds.nullCount() == group.rowCount()) {
      return Verdict.NONE;
    }
    return all ? Verdict.ALL : Verdict.SOME;
  }
}
