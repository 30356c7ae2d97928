package skein.integration.bench.answers;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// Makes tables of random columns and rows, stored in every way that Skein has.
final class RandomTables {
  private static final int TABLES = 7;
  private static final List<Integer> ROW_COUNTS = List.of(0, 1, 3, 6, 6, 12, 12, 25, 25, 60, 200);

  /// @param name as a query writes it
  record Column(String name, Family family) {}

  record Table(String name, List<Column> columns) {}

  /// A statement for Skein, and what PostgreSQL gets for it: less, or nothing.
  record Step(String skein, @Nullable String postgres) {}

  private record Definition(String name, Family family, String type, int nullPercent) {}

  private final Dice dice;
  private final List<Table> tables = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  /// @param cold the name of a tablespace
  RandomTables(Dice dice, String cold) {
    this.dice = dice;
    while (tables.size() < TABLES) {
      add("t" + tables.size(), cold);
    }
  }

  List<Table> tables() {
    return tables;
  }

  List<Step> steps() {
    return steps;
  }

  private void add(String name, String cold) {
    var columns = new ArrayList<Definition>();
    for (int left = 2 + dice.below(4); left > 0; left--) {
      Family family = columns.isEmpty() ? Family.NUMBER : Family.any(dice);
      columns.add(
          new Definition(
              "c" + columns.size(),
              family,
              family.type(dice),
              dice.pick(List.of(0, 0, 15, 15, 50))));
    }
    List<Column> visible =
        new ArrayList<>(Lists.transform(columns, each -> new Column(each.name(), each.family())));
    visible.add(new Column("id", Family.NUMBER));
    tables.add(new Table(name, visible));
    create(name, columns);
    int rowCount = dice.pick(ROW_COUNTS);
    int early = dice.chance(50) ? rowCount : dice.below(rowCount + 1);
    insert(name, columns, 0, early);
    if (dice.chance(30)) {
      both(
          "CREATE INDEX ON %s %s(%s)"
              .formatted(name, dice.maybe(30, "USING hash "), dice.pick(columns).name()));
    }
    switch (dice.below(4)) {
      case 0 -> skeinOnly("ALTER TABLE " + name + " SET TABLESPACE " + cold);
      case 1, 2 -> skeinOnly("VACUUM FULL " + name);
      default -> {}
    }
    insert(name, columns, early, rowCount);
    if (dice.chance(25)) {
      both("DELETE FROM " + name + " WHERE id % 5 = " + dice.below(5));
    }
    if (dice.chance(50)) {
      both("ANALYZE " + name);
    }
  }

  private void create(String name, List<Definition> columns) {
    boolean isPartitioned = dice.chance(25);
    boolean hasKey = !isPartitioned && dice.chance(25);
    var list = new StringJoiner(", ", " (", ", id int" + (hasKey ? " PRIMARY KEY" : "") + ")");
    for (Definition column : columns) {
      list.add(
          column.name()
              + " "
              + column.type()
              + (column.nullPercent() == 0 ? dice.maybe(50, " NOT NULL") : ""));
    }
    String plain = "CREATE TABLE " + name + list;
    String key = dice.pick(columns).name();
    String distribution =
        hasKey
            ? dice.pick("BY (id)", "BY (id)", "REPLICATED")
            : dice.pick(
                "BY (c0)",
                "BY (c0)",
                "BY (" + key + ")",
                "BY (c1, c0)",
                "BY (id)",
                "RANDOMLY",
                "REPLICATED");
    String strategy = dice.pick("RANGE", "LIST", "HASH");
    String clauses =
        " DISTRIBUTED "
            + distribution
            + dice.maybe(25, " USING heap")
            + dice.maybe(30, " ORDER BY (" + dice.pick(columns).name() + ")")
            + (isPartitioned ? " PARTITION BY " + strategy + " (c0)" : "");
    steps.add(new Step(plain + clauses, plain));
    List<String> bounds =
        switch (isPartitioned ? strategy : "") {
          case "RANGE" ->
              List.of("FOR VALUES FROM (MINVALUE) TO (1)", "FOR VALUES FROM (2) TO (4)", "DEFAULT");
          case "LIST" -> List.of("FOR VALUES IN (0, NULL)", "FOR VALUES IN (1, 3)", "DEFAULT");
          case "HASH" ->
              List.of(
                  "FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
                  "FOR VALUES WITH (MODULUS 2, REMAINDER 1)");
          default -> List.of();
        };
    for (String bound : bounds) {
      skeinOnly(
          "CREATE TABLE %s_%d PARTITION OF %s %s"
              .formatted(name, bounds.indexOf(bound), name, bound));
    }
  }

  private void insert(String name, List<Definition> columns, int firstId, int endId) {
    var rows = new StringJoiner(", ");
    for (int id = firstId; id < endId; id++) {
      var row = new StringJoiner(", ", "(", ", " + id + ")");
      for (Definition column : columns) {
        row.add(
            dice.chance(column.nullPercent())
                ? "NULL"
                : column.family().literal(dice, column.type()));
      }
      rows.add(row.toString());
    }
    if (firstId < endId) {
      both("INSERT INTO " + name + " VALUES " + rows);
    }
  }

  private void both(String sql) {
    steps.add(new Step(sql, sql));
  }

  private void skeinOnly(String sql) {
    steps.add(new Step(sql, null));
  }
}
