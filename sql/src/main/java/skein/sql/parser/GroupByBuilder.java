package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Query;

/// Builds one GROUP BY, spelling ROLLUP, CUBE and nested GROUPING SETS out as a list of sets.
final class GroupByBuilder {
  /// As in PostgreSQL.
  private static final int MAX_SETS = 4096;

  private final ExpressionBuilder expressions;
  private final List<Expression> keys = new ArrayList<>();

  GroupByBuilder(ExpressionBuilder expressions) {
    this.expressions = expressions;
  }

  Query.GroupBy build(List<SqlParser.GroupItemContext> items, boolean isDistinct) {
    List<List<Integer>> sets = List.of(List.of());
    for (var item : items) {
      sets = product(sets, sets(item), Tokens.at(item));
    }
    return new Query.GroupBy(keys, sets, isDistinct);
  }

  private List<List<Integer>> sets(SqlParser.GroupItemContext item) {
    Position at = Tokens.at(item);
    var sets = new ArrayList<List<Integer>>();
    return switch (expressions.optional(item.expression())) {
      case null -> {
        item.groupItem().forEach(inner -> sets.addAll(sets(inner)));
        checkCount(sets.size(), at);
        yield sets.isEmpty() ? List.of(List.of()) : sets;
      }
      case Expression.FunctionCall call when isPlain(call, "rollup") -> {
        sets.add(List.of());
        call.arguments().forEach(part -> sets.add(both(sets.getLast(), add(part))));
        yield sets.reversed();
      }
      case Expression.FunctionCall call when isPlain(call, "cube") -> {
        List<List<Integer>> cube = List.of(List.of());
        for (Expression part : call.arguments()) {
          cube = product(cube, List.of(add(part), List.of()), at);
        }
        yield cube;
      }
      case Expression key -> List.of(add(key));
    };
  }

  private static boolean isPlain(Expression.FunctionCall call, String name) {
    return call.name().toString().equals(name) && call.isPlain() && !call.arguments().isEmpty();
  }

  /// The positions of a key, or of the keys in a row.
  private List<Integer> add(Expression key) {
    int first = keys.size();
    keys.addAll(key instanceof Expression.Row row ? row.operands() : List.of(key));
    return IntStream.range(first, keys.size()).boxed().toList();
  }

  private static List<List<Integer>> product(
      List<List<Integer>> left, List<List<Integer>> right, Position at) {
    checkCount((long) left.size() * right.size(), at);
    return left.stream()
        .flatMap(first -> right.stream().map(second -> both(first, second)))
        .toList();
  }

  private static List<Integer> both(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static void checkCount(long sets, Position at) {
    if (sets > MAX_SETS) {
      throw SqlError.of(
              SqlState.STATEMENT_TOO_COMPLEX,
              "too many grouping sets present (maximum %d)",
              MAX_SETS)
          .at(at);
    }
  }
}
