package skein.sql.optimizer;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.plan.QueryPlan;
import skein.sql.command.Command;
import skein.sql.command.Environment;

/// Plans a statement's algebra.
@SuppressWarnings("DoNotCallSuggester")
public final class Optimizer {
  /// A plan, and the means to explain it.
  public record Result(QueryPlan plan, Command.Explain.Printer printer) {}

  private Optimizer() {}

  /// The algebra is not changed, and may be planned again.
  public static Result plan(RelNode statement, Environment environment) {
    throw SqlError.unsupported("planning");
  }

  /// The value of an expression that reads no column and holds no subquery.
  public static Expr.Constant evaluate(RexNode expression, Environment environment) {
    throw SqlError.unsupported("planning");
  }
}
