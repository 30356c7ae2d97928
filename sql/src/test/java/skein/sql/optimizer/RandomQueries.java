package skein.sql.optimizer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.type.SqlType;
import skein.engine.hash.DistinctSketch;
import skein.engine.vector.VectorBuilder;

/// Makes queries of joins, subqueries, aggregates and set operations over a few small tables. Every
/// query returns two numbers, `x` and `y`, and has one right answer.
final class RandomQueries {
  static final String COLUMNS = "(x int, y bigint, z int NOT NULL, n numeric(6,1))";

  /// For the table t0, t1 and so on. The last is empty.
  static final List<String> DISTRIBUTIONS =
      List.of("BY (x)", "BY (y)", "BY (z, x)", "BY (n)", "RANDOMLY", "REPLICATED", "BY (z)");

  private record Relation(String sql, List<String> columns) {}

  private final Random random;
  private int aliases;

  RandomQueries(long seed) {
    random = new Random(seed);
  }

  /// Statistics that have nothing to do with the table's rows.
  static TableStatistics statistics(Table table, Random random) {
    var columns = new HashMap<Integer, ColumnStatistics>();
    for (Column column : table.columns()) {
      if (random.nextBoolean()) {
        columns.put(
            column.id(), new ColumnStatistics(0, null, null, sketch(1 << random.nextInt(8))));
      }
    }
    return new TableStatistics((long) Math.pow(10, random.nextDouble(7)), columns);
  }

  static byte[] sketch(int distinct) {
    var values = new VectorBuilder(SqlType.BIGINT, distinct);
    LongStream.range(0, distinct).forEach(values::appendLong);
    var sketch = new DistinctSketch();
    sketch.add(SqlType.BIGINT, values.build(), 0, distinct);
    return sketch.toBytes();
  }

  List<String> inserts() {
    var inserts = new ArrayList<String>();
    for (int table = 0; table < DISTRIBUTIONS.size() - 1; table++) {
      var rows = new StringJoiner(", ");
      for (int row = 4 + random.nextInt(8); row > 0; row--) {
        String fraction = chance(20) ? "1.5" : value();
        rows.add("(%s, %s, %s, %s)".formatted(value(), value(), number(), fraction));
      }
      inserts.add("INSERT INTO t" + table + " VALUES " + rows);
    }
    return inserts;
  }

  String query() {
    aliases = 0;
    return query(2, List.of());
  }

  /// Hints for runs of the last query's aliases, some of which are joins.
  String hints(Random choices) {
    var hints = new StringJoiner(" ", "/*+ ", " */ ");
    List<String> names =
        List.of(
            "MergeJoin", "MergeJoin", "NestLoop", "Leading", "Broadcast", "Redistribute", "Gather");
    for (int first = 0; first < aliases; first++) {
      for (int last = first; last < Math.min(aliases, first + 4); last++) {
        var tables =
            new ArrayList<>(
                IntStream.rangeClosed(first, last).mapToObj(alias -> "r" + alias).toList());
        Collections.shuffle(tables, choices);
        String name = names.get(choices.nextInt(names.size()));
        String list = String.join(" ", tables);
        hints.add(
            name
                + (name.equals("Leading") && tables.size() == 2 ? "((%s))" : "(%s)")
                    .formatted(list));
      }
    }
    return hints.toString();
  }

  private String query(int depth, List<String> outer) {
    if (depth > 0 && chance(10)) {
      String operator =
          pick(
              "UNION",
              "UNION ALL",
              "UNION ALL",
              "INTERSECT",
              "EXCEPT",
              "INTERSECT ALL",
              "EXCEPT ALL");
      return "(%s) %s (%s)".formatted(query(depth - 1, outer), operator, query(depth - 1, outer));
    }
    String select = select(depth, outer);
    return chance(10)
        ? "%s ORDER BY 1 NULLS FIRST, 2 DESC NULLS LAST LIMIT %d OFFSET %d"
            .formatted(select, random.nextInt(8), random.nextInt(2))
        : select;
  }

  private String select(int depth, List<String> outer) {
    Relation from = from(depth, random.nextInt(depth + 2), outer);
    List<String> own = from.columns();
    List<String> visible = both(own, chance(30) ? outer : List.of());
    String body = " FROM " + from.sql() + where(depth, own, outer);
    return switch (random.nextInt(8)) {
      case 0 -> "SELECT %s AS x, %s AS y%s".formatted(aggregate(own), aggregate(own), body);
      case 1, 2 -> {
        String key = pick(own);
        String having = chance(30) ? " HAVING " + aggregate(own) + comparison() + number() : "";
        yield "SELECT %s AS x, %s AS y%s GROUP BY %s%s%s"
            .formatted(key, aggregate(own), body, key, chance(30) ? ", " + pick(own) : "", having);
      }
      default ->
          "SELECT %s%s AS x, %s AS y%s"
              .formatted(
                  chance(15) ? "DISTINCT " : "",
                  expression(0, visible),
                  expression(depth, visible),
                  body);
    };
  }

  private String where(int depth, List<String> own, List<String> outer) {
    var conditions = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    while (!outer.isEmpty() && chance(50)) {
      conditions.add(pick(own) + (chance(75) ? " = " : comparison()) + pick(outer));
    }
    if (chance(60)) {
      conditions.add(condition(depth, both(own, chance(30) ? outer : List.of())));
    }
    return conditions.toString();
  }

  private Relation from(int depth, int joins, List<String> outer) {
    if (joins == 0) {
      return table(depth, outer);
    }
    int onLeft = random.nextInt(joins);
    Relation left = from(depth, onLeft, outer);
    String kind = pick("JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
    boolean isLateral =
        depth > 0 && (kind.equals("JOIN") || kind.equals("LEFT JOIN")) && chance(10);
    Relation right =
        isLateral
            ? derived("LATERAL (" + query(depth - 1, left.columns()) + ")")
            : from(depth, joins - 1 - onLeft, outer);
    List<String> columns = both(left.columns(), right.columns());
    String on = pick(left.columns()) + " = " + pick(right.columns());
    if (chance(35)) {
      on += " AND " + condition(depth / 2, columns);
    } else if (!kind.equals("FULL JOIN") && chance(15)) {
      on = condition(0, columns);
    }
    return new Relation("(%s %s %s ON %s)".formatted(left.sql(), kind, right.sql(), on), columns);
  }

  private Relation table(int depth, List<String> outer) {
    if (depth > 0 && chance(20)) {
      return derived("(" + query(depth - 1, chance(30) ? outer : List.of()) + ")");
    }
    if (chance(5)) {
      return derived("(VALUES (%s, %s), (%s, 1))".formatted(number(), value(), value()));
    }
    String alias = "r" + aliases++;
    int last = DISTRIBUTIONS.size() - 1;
    return new Relation(
        "t" + (chance(3) ? last : random.nextInt(last)) + " " + alias,
        Stream.of(".x", ".y", ".z", ".n").map(column -> alias + column).toList());
  }

  private Relation derived(String sql) {
    String alias = "r" + aliases++;
    return new Relation(sql + " " + alias + "(x, y)", List.of(alias + ".x", alias + ".y"));
  }

  private String condition(int depth, List<String> columns) {
    String column = pick(columns);
    return switch (random.nextInt(depth > 0 ? 16 : 10)) {
      case 0 -> "(%s OR %s)".formatted(condition(depth, columns), condition(0, columns));
      case 1 -> "(%s AND %s)".formatted(condition(0, columns), condition(depth, columns));
      case 2 -> "NOT (" + condition(depth, columns) + ")";
      case 3 -> column + pick(" IS NULL", " IS NOT NULL");
      case 4 -> "%s %sIN (%s, %s, 2.5)".formatted(column, not(), number(), value());
      case 5 -> "%s IS %sDISTINCT FROM %s".formatted(column, not(), expression(0, columns));
      case 6, 7 -> column + comparison() + pick(number(), number(), "1.5");
      case 8, 9, 10 -> column + comparison() + expression(depth, columns);
      case 11, 12 -> not() + "EXISTS (" + query(depth - 1, correlation(columns)) + ")";
      case 13, 14 -> column + " " + not() + "IN " + oneColumn(depth - 1, columns);
      default -> column + comparison() + pick("ANY ", "ALL ") + oneColumn(depth - 1, columns);
    };
  }

  private String oneColumn(int depth, List<String> outer) {
    Relation rows = derived("(" + query(depth, correlation(outer)) + ")");
    return "(SELECT " + pick(rows.columns()) + " FROM " + rows.sql() + ")";
  }

  private String expression(int depth, List<String> columns) {
    return switch (random.nextInt(depth > 0 ? 12 : 9)) {
      case 0 -> pick(columns) + " + " + pick(pick(columns), "1");
      case 1 -> "coalesce(" + pick(columns) + ", " + number() + ")";
      case 2, 9 -> {
        String test = condition(depth, columns);
        yield "CASE WHEN %s THEN 1 WHEN NOT (%s) THEN %s END".formatted(test, test, pick(columns));
      }
      case 10, 11 -> {
        Relation from = from(depth - 1, random.nextInt(2), List.of());
        String where = where(depth - 1, from.columns(), correlation(columns));
        yield "(SELECT " + aggregate(from.columns()) + " FROM " + from.sql() + where + ")";
      }
      default -> pick(columns);
    };
  }

  private String aggregate(List<String> columns) {
    return chance(20)
        ? "count(*)"
        : pick("count", "sum", "min", "max")
            + (chance(20) ? "(DISTINCT " : "(")
            + pick(columns)
            + ")";
  }

  private List<String> correlation(List<String> columns) {
    return chance(75) ? columns : List.of();
  }

  private String comparison() {
    return pick(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  private String not() {
    return chance(40) ? "NOT " : "";
  }

  private String value() {
    return chance(15) ? "NULL" : number();
  }

  private String number() {
    return String.valueOf(random.nextInt(5));
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
