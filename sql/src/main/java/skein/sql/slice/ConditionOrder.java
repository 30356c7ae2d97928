package skein.sql.slice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import skein.core.plan.Expr;
import skein.sql.estimate.Selectivity;
import skein.sql.expression.Expressions;

/// Orders conditions so that those which drop the most rows for the least work come first. Those
/// that can fail come last and as written, because the others may be their guards.
final class ConditionOrder {
  private static final int TEXT_COST = 4;

  private record Ranked(Expr condition, double rank) {}

  private ConditionOrder() {}

  static List<Expr> of(List<Expr> conditions, Selectivity selectivity) {
    if (conditions.size() < 2) {
      return conditions;
    }
    var ranked = new ArrayList<Ranked>();
    for (Expr condition : conditions) {
      double rank =
          Expressions.canFail(condition) ? 1 : (selectivity.of(condition) - 1) / cost(condition);
      ranked.add(new Ranked(condition, rank));
    }
    ranked.sort(Comparator.comparingDouble(Ranked::rank));
    return ranked.stream().map(Ranked::condition).toList();
  }

  private static int cost(Expr expression) {
    int cost = expression.type().kind().isBytes() ? TEXT_COST : 1;
    for (Expr operand : expression.operands()) {
      cost += cost(operand);
    }
    return cost;
  }
}
