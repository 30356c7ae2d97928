package skein.engine.fragment;

import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;

/// Seeded conditions, and their meaning worked out one row at a time.
record RandomConditions(Random random, List<SqlType> types, List<Function<Random, Datum>> domains) {
  Expr condition(int depth) {
    int column = random.nextInt(types.size());
    return switch (random.nextInt(depth == 0 ? 5 : 9)) {
      case 0 -> new Expr.IsNull(value(column, depth));
      case 1 ->
          new Expr.In(
              value(column, depth),
              Stream.generate(() -> domains.get(column).apply(random))
                  .limit(1 + random.nextInt(12))
                  .toList());
      case 2, 3, 4 ->
          new Expr.Compare(
              RandomRows.oneOf(random, List.of(Comparison.values())),
              value(column, depth),
              value(column, depth));
      case 5 -> new Expr.Not(condition(depth - 1));
      case 6 -> new Expr.Or(List.of(condition(depth - 1), condition(depth - 1)));
      default -> new Expr.And(List.of(condition(depth - 1), condition(depth - 1), condition(0)));
    };
  }

  /// An expression of the type of `column`.
  Expr value(int column, int depth) {
    SqlType type = types.get(column);
    return switch (random.nextInt(depth == 0 ? 6 : 8)) {
      case 0, 1 -> new Expr.Input(column, type);
      case 2 -> new Expr.Input(types.lastIndexOf(type), type);
      case 3, 4, 5 ->
          new Expr.Constant(
              random.nextInt(12) == 0 ? null : domains.get(column).apply(random), type);
      case 6 ->
          new Expr.Coalesce(List.of(value(column, depth - 1), value(column, depth - 1)), type);
      default ->
          new Expr.Case(
              List.of(condition(depth - 1), value(column, depth - 1), value(column, depth - 1)),
              type);
    };
  }

  static boolean holds(Expr condition, List<Datum> row) {
    return condition == null || Datum.of(true).equals(evaluate(condition, row));
  }

  static Datum evaluate(Expr expr, List<Datum> row) {
    List<Datum> operands = expr.operands().stream().map(operand -> evaluate(operand, row)).toList();
    boolean anyNull = operands.stream().anyMatch(Objects::isNull);
    return switch (expr) {
      case Expr.Input input -> row.get(input.index());
      case Expr.Constant constant -> constant.value();
      case Expr.IsNull _ -> Datum.of(anyNull);
      case Expr.Not _ -> anyNull ? null : Datum.of(!operands.getFirst().asBoolean());
      case Expr.And _ -> connect(operands, false);
      case Expr.Or _ -> connect(operands, true);
      case Expr.In in ->
          anyNull
              ? null
              : Datum.of(
                  in.values().stream()
                      .anyMatch(
                          value ->
                              ValueOrder.compare(
                                      in.operand().type().kind(), value, operands.getFirst())
                                  == 0));
      case Expr.Compare compare -> compare(compare, operands.get(0), operands.get(1));
      case Expr.Coalesce _ -> operands.stream().filter(Objects::nonNull).findFirst().orElse(null);
      case Expr.Case _ -> {
        int arm = 0;
        while (arm + 1 < operands.size() && !Datum.of(true).equals(operands.get(arm))) {
          arm += 2;
        }
        yield operands.get(Math.min(arm + 1, operands.size() - 1));
      }
      case Expr.Call _ -> throw new IllegalArgumentException();
    };
  }

  static Datum connect(List<Datum> operands, boolean decisive) {
    if (operands.contains(Datum.of(decisive))) {
      return Datum.of(decisive);
    }
    return operands.stream().anyMatch(Objects::isNull) ? null : Datum.of(!decisive);
  }

  private static Datum compare(Expr.Compare compare, Datum left, Datum right) {
    if (left == null || right == null) {
      return compare.comparison() == Comparison.NOT_DISTINCT
          ? Datum.of(left == null && right == null)
          : null;
    }
    int order = ValueOrder.compare(compare.left().type().kind(), left, right);
    return Datum.of(
        switch (compare.comparison()) {
          case EQUAL, NOT_DISTINCT -> order == 0;
          case NOT_EQUAL -> order != 0;
          case LESS -> order < 0;
          case LESS_OR_EQUAL -> order <= 0;
          case GREATER -> order > 0;
          case GREATER_OR_EQUAL -> order >= 0;
        });
  }
}
