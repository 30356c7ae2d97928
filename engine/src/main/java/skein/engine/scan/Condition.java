package skein.engine.scan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.engine.kernel.Kernels;
import skein.engine.kernel.Selection;
import skein.engine.pipeline.QueryContext;

/// One or more conjuncts of a scan's filter, prepared once for all workers.
///
/// @param columns the scan's columns that it reads; `selection` numbers them from 0
/// @param keepsPlace whether it can fail or is volatile, so that it must not run before the
///   conditions that the query put before it
record Condition(
    Expr expr, int[] columns, Selection selection, boolean isVolatile, boolean keepsPlace) {
  /// Limits on the same column are joined, so that a BETWEEN reads its column once.
  static List<Condition> of(@Nullable Expr filter, QueryContext context) {
    var limitsByColumn = new LinkedHashMap<Integer, List<Expr>>();
    var parts = new ArrayList<Expr>();
    for (Expr conjunct : Exprs.conjuncts(filter)) {
      Limit limit = Limit.of(conjunct);
      if (limit != null) {
        limitsByColumn
            .computeIfAbsent(limit.column().index(), _ -> new ArrayList<>())
            .add(conjunct);
      } else {
        parts.add(conjunct);
      }
    }
    limitsByColumn.values().forEach(limits -> parts.add(requireNonNull(Exprs.allOf(limits))));
    return parts.stream().map(part -> prepare(part, context)).toList();
  }

  private static Condition prepare(Expr expr, QueryContext context) {
    int[] columns = Exprs.inputs(List.of(expr));
    var selection =
        new Selection(
            Exprs.renumber(expr, column -> Arrays.binarySearch(columns, column)), context);
    boolean isVolatile = Kernels.isVolatile(expr);
    return new Condition(expr, columns, selection, isVolatile, isVolatile || Kernels.canFail(expr));
  }

  double cost() {
    return Exprs.walk(expr)
        .mapToDouble(
            part ->
                switch (part) {
                  case Expr.Input input -> input.type().kind().isBytes() ? 5 : 0.5;
                  case Expr.Call _, Expr.In _ -> 3;
                  default -> 0.2;
                })
        .sum();
  }
}
