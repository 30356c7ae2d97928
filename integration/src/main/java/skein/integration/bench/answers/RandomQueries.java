package skein.integration.bench.answers;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.integration.bench.answers.RandomExpressions.Place;
import skein.integration.bench.answers.RandomTables.Column;
import skein.integration.bench.answers.RandomTables.Table;

/// Makes queries that have one right answer: whatever cuts rows off orders by all columns.
final class RandomQueries {
  /// @param isOrdered whether the order of the rows is part of the answer
  record Question(String sql, boolean isOrdered) {}

  private record Source(String sql, List<Column> columns) {}

  private final Dice dice;
  private final List<Table> stored;
  private final List<Table> tables = new ArrayList<>();
  private final RandomExpressions expressions;
  private int aliases;

  RandomQueries(Dice dice, List<Table> stored) {
    this.dice = dice;
    this.stored = stored;
    this.expressions = new RandomExpressions(dice, this);
  }

  Question next() {
    aliases = 0;
    tables.clear();
    tables.addAll(stored);
    int depth = dice.pick(List.of(0, 1, 1, 1, 2));
    String with = "";
    if (dice.chance(10)) {
      List<Family> families = families();
      with = "WITH w AS (" + query(families, Math.max(0, depth - 1), List.of()) + ") ";
      tables.addAll(Collections.nCopies(stored.size(), new Table("w", outputs("", families))));
    }
    List<Family> families = families();
    String body = body(families, depth, List.of());
    return dice.chance(25)
        ? new Question(with + body + cut(families), true)
        : new Question(with + body, false);
  }

  String subquery(List<Family> families, Place place) {
    return "("
        + query(families, place.depth() - 1, dice.chance(70) ? place.own() : List.of())
        + ")";
  }

  /// A subquery of at most one row.
  String scalar(Family family, Place place) {
    List<Column> outer = dice.chance(75) ? place.own() : List.of();
    int depth = place.depth() - 1;
    Source from = from(depth, dice.below(2), List.of());
    String rest = " FROM " + from.sql() + where(depth, from.columns(), outer);
    return dice.chance(75)
        ? "(SELECT " + expressions.aggregate(family, from.columns(), true) + rest + ")"
        : "(SELECT %s%s ORDER BY 1%s LIMIT 1)"
            .formatted(
                expressions.value(family, new Place(0, both(from.columns(), outer))),
                rest,
                expressions.direction());
  }

  private List<Family> families() {
    return Stream.generate(() -> Family.any(dice)).limit(1L + dice.below(3)).toList();
  }

  private String query(List<Family> families, int depth, List<Column> outer) {
    return body(families, depth, outer) + (dice.chance(10) ? cut(families) : "");
  }

  private String cut(List<Family> families) {
    return IntStream.rangeClosed(1, families.size())
            .mapToObj(position -> position + expressions.direction())
            .collect(Collectors.joining(", ", " ORDER BY ", ""))
        + dice.maybe(75, " LIMIT " + dice.below(8))
        + dice.maybe(25, " OFFSET " + dice.below(3));
  }

  private String body(List<Family> families, int depth, List<Column> outer) {
    if (depth > 0 && dice.chance(12)) {
      return "(%s) %s%s (%s)"
          .formatted(
              query(families, depth - 1, outer),
              dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT"),
              dice.maybe(50, " ALL"),
              query(families, depth - 1, outer));
    }
    Source from =
        from(
            depth,
            dice.pick(outer.isEmpty() ? List.of(0, 0, 1, 1, 1, 2, 3) : List.of(0, 0, 1)),
            outer);
    List<Column> own = from.columns();
    String rest = " FROM " + from.sql() + where(depth, own, outer);
    var place = new Place(depth, both(own, dice.chance(25) ? outer : List.of()));
    return switch (dice.below(10)) {
      case 0 -> select("", families, family -> expressions.aggregate(family, own, true)) + rest;
      case 1, 2 -> grouped(families, depth, own, rest);
      case 3 ->
          select(
                  "",
                  families,
                  family ->
                      dice.chance(60)
                          ? expressions.window(family, own)
                          : expressions.value(family, place.flat()))
              + rest;
      default ->
          select(dice.maybe(15, "DISTINCT "), families, family -> expressions.value(family, place))
              + rest;
    };
  }

  private static String select(
      String quantifier, List<Family> families, Function<Family, String> item) {
    return IntStream.range(0, families.size())
        .mapToObj(index -> item.apply(families.get(index)) + " AS o" + index)
        .collect(Collectors.joining(", ", "SELECT " + quantifier, ""));
  }

  private String grouped(List<Family> families, int depth, List<Column> own, String rest) {
    List<Column> keys =
        Stream.generate(() -> dice.pick(own)).limit(1L + dice.below(2)).distinct().toList();
    String list = Joiner.on(", ").join(Lists.transform(keys, Column::name));
    Family tested = Family.any(dice);
    String having =
        dice.chance(60)
            ? expressions.aggregate(tested, own, true)
                + expressions.comparison()
                + expressions.literal(tested)
            : expressions.condition(new Place(depth, keys));
    return select(
            "",
            families,
            family ->
                keys.stream().anyMatch(key -> key.family() == family) && dice.chance(50)
                    ? expressions.value(family, new Place(depth, keys))
                    : expressions.aggregate(family, own, true))
        + rest
        + " GROUP BY "
        + (dice.chance(15) ? dice.pick("ROLLUP", "CUBE") + " (" + list + ")" : list)
        + dice.maybe(30, " HAVING " + having);
  }

  private String where(int depth, List<Column> own, List<Column> outer) {
    var conditions = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    while (!outer.isEmpty() && dice.chance(50)) {
      conditions.add(link(own, dice.chance(75) ? " = " : expressions.comparison(), outer));
    }
    if (dice.chance(55)) {
      conditions.add(
          expressions.condition(new Place(depth, both(own, dice.chance(30) ? outer : List.of()))));
    }
    return conditions.toString();
  }

  /// Compares a column of each side, if they have any of one family.
  private String link(List<Column> left, String comparison, List<Column> right) {
    List<Column> matchable =
        left.stream()
            .filter(one -> right.stream().anyMatch(other -> other.family() == one.family()))
            .toList();
    if (matchable.isEmpty()) {
      return "true";
    }
    Column column = dice.pick(matchable);
    return column.name() + comparison + expressions.column(column.family(), right);
  }

  private Source from(int depth, int joins, List<Column> outer) {
    if (joins == 0) {
      return table(depth, outer);
    }
    int onLeft = dice.below(joins);
    Source left = from(depth, onLeft, outer);
    String kind =
        dice.pick("JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
    boolean isLateral =
        depth > 0 && (kind.equals("JOIN") || kind.equals("LEFT JOIN")) && dice.chance(12);
    Source right =
        isLateral
            ? derived("LATERAL ", depth, left.columns())
            : from(depth, joins - 1 - onLeft, outer);
    List<Column> columns = both(left.columns(), right.columns());
    String on = link(left.columns(), " = ", right.columns());
    if (dice.chance(35)) {
      on += " AND " + expressions.condition(new Place(depth / 2, columns));
    } else if (!kind.equals("FULL JOIN") && dice.chance(15)) {
      on =
          dice.chance(50)
              ? expressions.condition(new Place(0, columns))
              : link(left.columns(), expressions.comparison(), right.columns());
    }
    return new Source("(%s %s %s ON %s)".formatted(left.sql(), kind, right.sql(), on), columns);
  }

  private Source table(int depth, List<Column> outer) {
    if (depth > 0 && dice.chance(20)) {
      return derived("", depth, dice.chance(30) ? outer : List.of());
    }
    String alias = "r" + aliases++;
    if (dice.chance(6)) {
      String rows =
          dice.chance(50)
              ? "generate_series(0, " + dice.below(4) + ")"
              : "(VALUES (%s), (%s))"
                  .formatted(
                      expressions.literal(Family.NUMBER), expressions.literal(Family.NUMBER));
      return new Source(rows + " " + alias + "(o0)", outputs(alias + ".", List.of(Family.NUMBER)));
    }
    Table table = dice.pick(tables);
    return new Source(
        table.name() + " " + alias,
        Lists.transform(
            table.columns(), column -> new Column(alias + "." + column.name(), column.family())));
  }

  private Source derived(String prefix, int depth, List<Column> outer) {
    List<Family> families = families();
    String alias = "r" + aliases++;
    return new Source(
        prefix + "(" + query(families, depth - 1, outer) + ") " + alias,
        outputs(alias + ".", families));
  }

  private static List<Column> outputs(String qualifier, List<Family> families) {
    return IntStream.range(0, families.size())
        .mapToObj(index -> new Column(qualifier + "o" + index, families.get(index)))
        .toList();
  }

  private static List<Column> both(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
