package skein.engine.kernel;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;

/// Cuts an expression that is too large for one method into parts. The JVM refuses a method of 64
/// KB, and never compiles one of 8 KB. In the place of part `k` stands the input column `-1 - k`,
/// which a kernel computes only for the rows that reach it.
final class Outliner {
  private static final int MAX_NODES = 200;

  private record Sized(Expr expr, int nodes) {}

  private final List<Expr> parts = new ArrayList<>();

  static boolean isPart(Expr.Input input) {
    return input.index() < 0;
  }

  /// What `input` stands for. It may hold other parts.
  Expr part(Expr.Input input) {
    return parts.get(-1 - input.index());
  }

  Expr outline(Expr expr) {
    return shrink(expr).expr();
  }

  private Sized shrink(Expr expr) {
    if (expr.operands().isEmpty()) {
      return new Sized(expr, 1);
    }
    List<Sized> operands = expr.operands().stream().map(this::shrink).toList();
    if (nodes(operands) > MAX_NODES) {
      operands =
          switch (expr) {
            case Expr.And _, Expr.Or _, Expr.Coalesce _ -> group(expr, operands);
            case Expr.Case _ -> chain(expr, operands);
            default -> operands.stream().map(this::cutOut).toList();
          };
    }
    return combine(expr, operands);
  }

  /// For an operation that gives the same however its operands are grouped.
  private List<Sized> group(Expr operation, List<Sized> operands) {
    var groups = new ArrayList<Sized>();
    for (int first = 0, end = 1, nodes = 0; end <= operands.size(); end++) {
      nodes += operands.get(end - 1).nodes();
      if (end == operands.size() || nodes + operands.get(end).nodes() > MAX_NODES) {
        List<Sized> run = operands.subList(first, end);
        groups.add(cutOut(run.size() == 1 ? run.getFirst() : combine(operation, run)));
        first = end;
        nodes = 0;
      }
    }
    return groups.size() > MAX_NODES ? group(operation, groups) : groups;
  }

  /// The later arms of a CASE become the ELSE of the earlier ones.
  private List<Sized> chain(Expr choice, List<Sized> operands) {
    var arms = new ArrayList<>(List.of(operands.getLast()));
    for (int end = operands.size() - 1; end > 0; end -= 2) {
      List<Sized> arm = operands.subList(end - 2, end);
      if (nodes(arm) > MAX_NODES) {
        arm = arm.stream().map(this::cutOut).toList();
      }
      if (nodes(arm) + nodes(arms) > MAX_NODES) {
        Sized rest = cutOut(arms.size() == 1 ? arms.getFirst() : combine(choice, arms));
        arms = new ArrayList<>(List.of(rest));
      }
      arms.addAll(0, arm);
    }
    return arms;
  }

  private Sized cutOut(Sized operand) {
    if (operand.nodes() == 1) {
      return operand;
    }
    parts.add(operand.expr());
    return new Sized(new Expr.Input(-parts.size(), operand.expr().type()), 1);
  }

  private static Sized combine(Expr operation, List<Sized> operands) {
    return new Sized(
        Exprs.withOperands(operation, operands.stream().map(Sized::expr).toList()),
        1 + nodes(operands));
  }

  private static int nodes(List<Sized> operands) {
    int nodes = 0;
    for (Sized operand : operands) {
      nodes += operand.nodes();
    }
    return nodes;
  }
}
