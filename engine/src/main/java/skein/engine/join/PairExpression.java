package skein.engine.join;

import java.util.Arrays;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;

/// An expression over both sides of a join, with the columns that it reads numbered from 0.
record PairExpression(Expr expr, int[] columns) {
  static PairExpression of(Expr original) {
    int[] columns = Exprs.inputs(List.of(original));
    return new PairExpression(
        Exprs.renumber(original, column -> Arrays.binarySearch(columns, column)), columns);
  }
}
