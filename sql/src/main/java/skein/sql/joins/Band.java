package skein.sql.joins;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.engine.function.FunctionCatalog;
import skein.sql.expression.Expressions;

/// Bounds that the conditions of a join put on a value of its build side, each computed from its
/// probe side. At least one of them is there.
record Band(Expr value, @Nullable Expr low, @Nullable Expr high) {
  private static final double SHARE_BETWEEN_BOUNDS = 0.05;
  private static final double SHARE_BEYOND_ONE_BOUND = 0.5;

  /// The narrowest band, or null if the conditions have none.
  static @Nullable Band of(List<Expr> conditions, ImmutableBitSet probe, ImmutableBitSet build) {
    var bands = new LinkedHashMap<Expr, Band>();
    for (Expr condition : conditions) {
      if (condition instanceof Expr.Compare(var comparison, var left, var right)) {
        if (suits(left, build) && suits(right, probe)) {
          add(bands, left, comparison, right);
        } else if (suits(right, build) && suits(left, probe)) {
          add(bands, right, Expressions.mirror(comparison), left);
        }
      }
    }
    return bands.values().stream().min(Comparator.comparingDouble(Band::share)).orElse(null);
  }

  private static void add(Map<Expr, Band> bands, Expr value, Comparison comparison, Expr bound) {
    Band known = bands.getOrDefault(value, new Band(value, null, null));
    switch (comparison) {
      case LESS, LESS_OR_EQUAL -> bands.put(value, new Band(value, known.low, bound));
      case GREATER, GREATER_OR_EQUAL -> bands.put(value, new Band(value, bound, known.high));
      case EQUAL, NOT_EQUAL, NOT_DISTINCT -> {}
    }
  }

  /// The operand is computed for every row of its side, also for those that another condition would
  /// have spared it. So it may fail only as a sum can, at the very end of its type's range.
  private static boolean suits(Expr operand, ImmutableBitSet side) {
    return JoinKeys.readsOnly(operand, side)
        && !Expressions.isVolatile(operand)
        && !Expressions.hasCall(operand, call -> FunctionCatalog.canFail(call) && !isSum(call));
  }

  private static boolean isSum(Expr.Call call) {
    return call.function().startsWith("+(") || call.function().startsWith("-(");
  }

  /// The share of the build rows of one key that are expected within it.
  double share() {
    return low != null && high != null ? SHARE_BETWEEN_BOUNDS : SHARE_BEYOND_ONE_BOUND;
  }
}
