package skein.integration.history;

import com.google.common.collect.ImmutableList;
import java.sql.Connection;
import java.sql.SQLException;
import skein.integration.harness.Sql;

/// A way to store the table `t`. Its key is `(id, day)`, and `day` is from 0 to 9.
enum Layout {
  COLUMNS("", "DISTRIBUTED BY (id)"),
  SORTED("", "DISTRIBUTED BY (id, day) ORDER BY (n, id) WITH (compression = 'high')"),
  ROWS("", "USING heap DISTRIBUTED BY (id)"),
  REPLICATED("", "DISTRIBUTED REPLICATED"),
  PARTITIONED(
      "PARTITION BY RANGE (day)",
      "DISTRIBUTED BY (id)",
      "CREATE TABLE early PARTITION OF t FOR VALUES FROM (0) TO (3)",
      "CREATE TABLE middle PARTITION OF t FOR VALUES FROM (3) TO (7) PARTITION BY HASH (id)",
      "CREATE TABLE even PARTITION OF middle FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
      "CREATE TABLE odd PARTITION OF middle FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
      "CREATE TABLE late PARTITION OF t DEFAULT");

  private static final String CREATE =
      """
      CREATE TABLE t (
        id bigint, day int, n int DEFAULT 7 CHECK (n < 120), price numeric(12, 2), note text,
        PRIMARY KEY (id, day))
      """;

  private final String clauses;
  private final String skeinClauses;
  private final ImmutableList<String> partitions;

  Layout(String clauses, String skeinClauses, String... partitions) {
    this.clauses = clauses;
    this.skeinClauses = skeinClauses;
    this.partitions = ImmutableList.copyOf(partitions);
  }

  void create(Connection skein, Connection postgres) throws SQLException {
    Sql.execute(skein, CREATE + clauses + " " + skeinClauses);
    Sql.execute(postgres, CREATE + clauses);
    for (String partition : partitions) {
      Sql.execute(skein, partition);
      Sql.execute(postgres, partition);
    }
  }
}
