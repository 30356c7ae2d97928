package skein.sql.expression;

import static skein.sql.expression.Expressions.FALSE;
import static skein.sql.expression.Expressions.TRUE;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.Exprs;
import skein.core.value.Datum;

/// Builds and takes apart logical expressions, in SQL's three-valued logic.
public final class Conditions {
  /// A column that must have one of some values, none of which is NULL.
  public record Choice(Expr.Input column, List<Datum> values) {}

  private Conditions() {}

  public static Expr and(List<Expr> conditions) {
    var kept = new ArrayList<Expr>();
    for (Expr condition : conditions) {
      kept.addAll(Exprs.conjuncts(condition));
    }
    kept.removeIf(TRUE::equals);
    if (kept.contains(FALSE)) {
      return FALSE;
    }
    return Objects.requireNonNullElse(Exprs.allOf(kept), TRUE);
  }

  public static Expr or(List<Expr> conditions) {
    var kept = new ArrayList<Expr>();
    for (Expr condition : conditions) {
      kept.addAll(condition instanceof Expr.Or(var operands) ? operands : List.of(condition));
    }
    kept.removeIf(FALSE::equals);
    if (kept.contains(TRUE)) {
      return TRUE;
    }
    if (kept.size() < 2) {
      return kept.isEmpty() ? FALSE : kept.getFirst();
    }
    var or = new Expr.Or(kept);
    Choice choice = choice(or);
    return choice == null ? or : new Expr.In(choice.column(), choice.values());
  }

  public static Expr not(Expr condition) {
    return switch (condition) {
      case Expr.Constant(var value, _) -> value == null ? condition : truth(!value.asBoolean());
      case Expr.Not(var operand) -> operand;
      case Expr.Compare(var comparison, var left, var right) -> {
        Comparison negated = negation(comparison);
        yield negated == null ? new Expr.Not(condition) : new Expr.Compare(negated, left, right);
      }
      default -> new Expr.Not(condition);
    };
  }

  public static Expr.Constant truth(boolean value) {
    return value ? TRUE : FALSE;
  }

  /// The conditions that a row must meet for `condition` to be true. What all arms of an OR have in
  /// common is set free, since it may be a join key.
  public static List<Expr> split(Expr condition) {
    return switch (condition) {
      case Expr.Constant _ -> condition.equals(TRUE) ? List.of() : List.of(FALSE);
      case Expr.And(var operands) -> {
        var parts = new ArrayList<Expr>();
        operands.forEach(operand -> parts.addAll(split(operand)));
        yield parts;
      }
      case Expr.Coalesce(var operands, _)
          when operands.size() == 2 && operands.getLast().equals(FALSE) ->
          split(operands.getFirst());
      case Expr.Or or -> factor(or);
      default -> List.of(condition);
    };
  }

  /// `a = b OR (a IS NULL AND b IS NULL)` as one comparison, which can be a join key. Calcite's
  /// decorrelator writes all its joins so. Null for anything else.
  private static @Nullable Expr asNotDistinct(List<List<Expr>> arms) {
    for (int side = 0; arms.size() == 2 && side < 2; side++) {
      if (arms.get(side).size() == 1
          && arms.get(side).getFirst() instanceof Expr.Compare(var comparison, var left, var right)
          && comparison == Comparison.EQUAL
          && Set.copyOf(arms.get(1 - side))
              .equals(ImmutableSet.of(new Expr.IsNull(left), new Expr.IsNull(right)))
          && !Expressions.isVolatile(arms.get(side).getFirst())) {
        return new Expr.Compare(Comparison.NOT_DISTINCT, left, right);
      }
    }
    return null;
  }

  private static List<Expr> factor(Expr.Or or) {
    List<List<Expr>> arms = or.operands().stream().map(Conditions::split).toList();
    Expr same = asNotDistinct(arms);
    if (same != null) {
      return List.of(same);
    }
    var common = new ArrayList<>(arms.getFirst());
    arms.forEach(common::retainAll);
    // One that can fail may be guarded by the conditions before it in each arm.
    common.removeIf(part -> Expressions.isVolatile(part) || Expressions.canFail(part));
    Expr rest = eitherOf(arms, part -> !common.contains(part));
    if (!rest.equals(TRUE)) {
      common.add(rest);
    }
    return common;
  }

  /// A condition on `columns` alone that `or` implies; TRUE if there is none.
  public static Expr implied(Expr.Or or, ImmutableBitSet columns) {
    return eitherOf(
        or.operands().stream().map(Exprs::conjuncts).toList(),
        part -> columns.contains(Expressions.columns(part)) && !Expressions.canFail(part));
  }

  private static Expr eitherOf(List<List<Expr>> arms, Predicate<Expr> keep) {
    return or(arms.stream().map(arm -> and(arm.stream().filter(keep).toList())).toList());
  }

  /// Null unless the condition is an equality with a constant, an IN list, or an OR of those.
  public static @Nullable Choice choice(Expr condition) {
    return switch (condition) {
      case Expr.Compare(var comparison, Expr.Input column, Expr.Constant(Datum value, _))
          when comparison == Comparison.EQUAL && value != null ->
          new Choice(column, List.of(value));
      case Expr.In(Expr.Input column, var values) -> new Choice(column, values);
      case Expr.Or(var operands) -> anyChoice(operands);
      default -> null;
    };
  }

  private static @Nullable Choice anyChoice(List<Expr> conditions) {
    var values = new LinkedHashSet<Datum>();
    Expr.Input column = null;
    for (Expr condition : conditions) {
      Choice choice = choice(condition);
      if (choice == null || (column != null && !column.equals(choice.column()))) {
        return null;
      }
      column = choice.column();
      values.addAll(choice.values());
    }
    return column == null ? null : new Choice(column, List.copyOf(values));
  }

  private static @Nullable Comparison negation(Comparison comparison) {
    return switch (comparison) {
      case EQUAL -> Comparison.NOT_EQUAL;
      case NOT_EQUAL -> Comparison.EQUAL;
      case LESS -> Comparison.GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> Comparison.GREATER;
      case GREATER -> Comparison.LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> Comparison.LESS;
      case NOT_DISTINCT -> null;
    };
  }
}
