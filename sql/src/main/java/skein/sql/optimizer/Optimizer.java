package skein.sql.optimizer;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.core.plan.QueryPlan;
import skein.core.value.Datum;
import skein.sql.algebra.Rex;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.distribution.Distributor;
import skein.sql.estimate.Estimator;
import skein.sql.explain.PlanPrinter;
import skein.sql.expression.RexTranslator;
import skein.sql.expression.Simplifier;
import skein.sql.hint.Hints;
import skein.sql.joins.JoinPlanner;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;
import skein.sql.rewrite.Rewriter;
import skein.sql.slice.PlanChecker;
import skein.sql.slice.SlicedPlan;
import skein.sql.slice.Slicer;
import skein.sql.varying.Trace;
import skein.sql.varying.Varying;

/// Plans a statement's algebra, which is not changed and may be planned again.
public final class Optimizer {
  /// A plan, and the means to explain it.
  public record Result(QueryPlan plan, Command.Explain.Printer printer) {}

  private Optimizer() {}

  /// A plan for this execution alone.
  public static Result plan(RelNode statement, Environment environment) {
    return plan(statement, environment, Hints.none());
  }

  public static Result plan(RelNode statement, Environment environment, Hints hints) {
    SlicedPlan sliced =
        planOpen(statement, environment.at(Varying.fixed(environment.nowMicros())), hints);
    return new Result(
        sliced.plan(),
        metrics ->
            new PlanPrinter(sliced.plan(), sliced::estimatedRows, metrics, environment).lines());
  }

  /// The value of an expression that reads no column and holds no subquery.
  public static Expr.Constant evaluate(RexNode expression, Environment environment) {
    Trace trace = environment.now().trace();
    var simplifier = new Simplifier(environment.settings().zone(), environment.now(), trace);
    Expr simple =
        new RexTranslator(simplifier, List.of(), ImmutableBitSet.of()).translate(expression);
    Datum value = simplifier.evaluate(simple);
    return new Expr.Constant(
        value == null ? null : trace.meaning(value).value(), Rex.type(expression));
  }

  /// A plan with stand-ins for the constants that vary, as does the environment's time.
  public static SlicedPlan planOpen(RelNode statement, Environment environment, Hints hints) {
    Trace trace = environment.now().trace();
    var columns = new Columns();
    var estimator = new Estimator(environment, trace.hints(), hints);
    var simplifier = new Simplifier(environment.settings().zone(), environment.now(), trace);
    Node.Branch result =
        new Lowering(
                simplifier,
                columns,
                new JoinPlanner(columns, estimator, hints),
                new LoopLowering(columns, estimator))
            .lower(Rewriter.rewrite(statement));
    Node distributed =
        new Distributor(environment, columns, estimator, trace)
            .distribute(result.input(), ImmutableBitSet.of(result.ids()));
    SlicedPlan sliced =
        new Slicer(environment, columns, estimator, trace).slice(distributed, result.ids());
    PlanChecker.check(sliced.plan());
    return sliced;
  }
}
