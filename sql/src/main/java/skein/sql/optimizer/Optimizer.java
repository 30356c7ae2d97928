package skein.sql.optimizer;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.core.plan.QueryPlan;
import skein.sql.algebra.Rex;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.distribution.Distributor;
import skein.sql.estimate.Estimator;
import skein.sql.explain.PlanPrinter;
import skein.sql.expression.RexTranslator;
import skein.sql.expression.Simplifier;
import skein.sql.joins.JoinPlanner;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;
import skein.sql.rewrite.Rewriter;
import skein.sql.slice.PlanChecker;
import skein.sql.slice.Slicer;

/// Plans a statement's algebra.
public final class Optimizer {
  /// A plan, and the means to explain it.
  public record Result(QueryPlan plan, Command.Explain.Printer printer) {}

  private Optimizer() {}

  /// The algebra is not changed, and may be planned again.
  public static Result plan(RelNode statement, Environment environment) {
    var columns = new Columns();
    var estimator = new Estimator(environment);
    Node.Branch result =
        new Lowering(simplifier(environment), columns, new JoinPlanner(columns, estimator))
            .lower(Rewriter.rewrite(statement));
    Node distributed =
        new Distributor(environment, columns, estimator)
            .distribute(result.input(), ImmutableBitSet.of(result.ids()));
    var slicer = new Slicer(environment.catalog(), columns, estimator);
    QueryPlan plan = slicer.slice(distributed, result.ids());
    PlanChecker.check(plan);
    return new Result(
        plan,
        metrics -> new PlanPrinter(plan, slicer::estimatedRows, metrics, environment).lines());
  }

  /// The value of an expression that reads no column and holds no subquery.
  public static Expr.Constant evaluate(RexNode expression, Environment environment) {
    Simplifier simplifier = simplifier(environment);
    Expr simple =
        new RexTranslator(simplifier, List.of(), ImmutableBitSet.of()).translate(expression);
    return new Expr.Constant(simplifier.evaluate(simple), Rex.type(expression));
  }

  private static Simplifier simplifier(Environment environment) {
    return new Simplifier(environment.settings().zone(), environment.nowMicros());
  }
}
