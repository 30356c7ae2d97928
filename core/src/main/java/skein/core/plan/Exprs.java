package skein.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Ways to take expressions apart and put them together.
public final class Exprs {
  private Exprs() {}

  /// `expr` and everything within it.
  public static Stream<Expr> walk(Expr expr) {
    var found = new ArrayList<>(List.of(expr));
    for (int next = 0; next < found.size(); next++) {
      found.addAll(found.get(next).operands());
    }
    return found.stream();
  }

  /// The input columns that the expressions read, in ascending order.
  public static int[] inputs(List<Expr> exprs) {
    return exprs.stream()
        .flatMap(Exprs::walk)
        .filter(Expr.Input.class::isInstance)
        .mapToInt(expr -> ((Expr.Input) expr).index())
        .distinct()
        .sorted()
        .toArray();
  }

  /// The conditions that must all be true for `condition` to be.
  public static List<Expr> conjuncts(@Nullable Expr condition) {
    return switch (condition) {
      case null -> List.of();
      case Expr.And(var operands) ->
          operands.stream().flatMap(operand -> conjuncts(operand).stream()).toList();
      default -> List.of(condition);
    };
  }

  /// Null for no conditions.
  public static @Nullable Expr allOf(List<Expr> conditions) {
    return switch (conditions.size()) {
      case 0 -> null;
      case 1 -> conditions.getFirst();
      default -> new Expr.And(conditions);
    };
  }

  /// Applies `rule` to every subexpression, innermost first.
  public static Expr rewrite(Expr expr, UnaryOperator<Expr> rule) {
    List<Expr> operands = expr.operands().stream().map(operand -> rewrite(operand, rule)).toList();
    return rule.apply(withOperands(expr, operands));
  }

  public static Expr renumber(Expr expr, IntUnaryOperator newIndex) {
    return rewrite(
        expr,
        part ->
            part instanceof Expr.Input(int index, var type)
                ? new Expr.Input(newIndex.applyAsInt(index), type)
                : part);
  }

  public static Expr withOperands(Expr expr, List<Expr> operands) {
    return switch (expr) {
      case Expr.Input _, Expr.Constant _ -> expr;
      case Expr.Call call -> new Expr.Call(call.function(), operands, call.type());
      case Expr.Compare compare ->
          new Expr.Compare(compare.comparison(), operands.get(0), operands.get(1));
      case Expr.And _ -> new Expr.And(operands);
      case Expr.Or _ -> new Expr.Or(operands);
      case Expr.Not _ -> new Expr.Not(operands.getFirst());
      case Expr.IsNull _ -> new Expr.IsNull(operands.getFirst());
      case Expr.In in -> new Expr.In(operands.getFirst(), in.values());
      case Expr.Case _ -> new Expr.Case(operands, expr.type());
      case Expr.Coalesce _ -> new Expr.Coalesce(operands, expr.type());
    };
  }
}
