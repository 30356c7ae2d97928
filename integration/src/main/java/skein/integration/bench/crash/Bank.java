package skein.integration.bench.crash;

import java.io.IOException;
import java.sql.SQLException;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// The tables. A transfer writes to all three: a columnar one, a row table and a replicated one.
public record Bank(int accounts, int tellers) {
  static final long OPENING_BALANCE = 1_000;
  static final String COLD_TABLESPACE = "cold";

  void create(Warehouse warehouse) throws IOException, SQLException {
    Sql.execute(
        warehouse,
        "CREATE TABLE accounts (id int PRIMARY KEY, balance bigint NOT NULL) DISTRIBUTED BY (id)",
        """
        CREATE TABLE transfers (
          id bigint PRIMARY KEY, teller int, source int, target int, amount int, ticket bigserial)
        USING heap DISTRIBUTED BY (id)
        """,
        "CREATE TABLE tellers (id int PRIMARY KEY, booked bigint NOT NULL) DISTRIBUTED REPLICATED",
        "INSERT INTO accounts SELECT id, %d FROM generate_series(0, %d) id"
            .formatted(OPENING_BALANCE, accounts - 1),
        "INSERT INTO tellers SELECT id, 0 FROM generate_series(0, %d) id".formatted(tellers - 1),
        "CREATE TABLESPACE %s LOCATION '%s'"
            .formatted(COLD_TABLESPACE, warehouse.launcher().home().resolve("cold").toUri()));
  }
}
