package skein.integration.bench.oltp;

import java.io.IOException;
import java.sql.SQLException;
import skein.integration.harness.Database;
import skein.integration.harness.Sql;

/// The table that is written row by row. Each row follows from its id, so SQL can make the same
/// rows in bulk.
record Orders(String table) {
  private static final int CUSTOMERS = 1_000;
  private static final int AMOUNTS = 10_000;
  private static final int SCATTER = 7919;

  /// Every row whose id is a multiple of this is updated.
  static final int UPDATE_STRIDE = 10;

  void create(Database database) throws IOException, SQLException {
    Sql.execute(
        database,
        "DROP TABLE IF EXISTS " + table,
        """
        CREATE TABLE %s (
          id bigint PRIMARY KEY, customer int NOT NULL, amount bigint NOT NULL, status text NOT NULL)
        """
            .formatted(table));
  }

  /// Inserts the row whose id is the call's number.
  Clients.Write insert() {
    return new Clients.Write(
        "INSERT INTO " + table + " VALUES (?, ?, ?, 'placed')",
        id -> new long[] {id, id % CUSTOMERS, id * SCATTER % AMOUNTS});
  }

  Clients.Write update() {
    return new Clients.Write(
        "UPDATE " + table + " SET amount = amount + 1, status = 'shipped' WHERE id = ?",
        number -> new long[] {number * UPDATE_STRIDE});
  }

  /// Loads the rows that [#insert] and then [#update] leave.
  void loadUpdated(Database database, int rows) throws IOException, SQLException {
    String isUpdated = "id % " + UPDATE_STRIDE + " = 0";
    Sql.execute(
        database,
        """
        INSERT INTO %s
        SELECT id, id %% %d, id * %d %% %d + CASE WHEN %s THEN 1 ELSE 0 END,
               CASE WHEN %s THEN 'shipped' ELSE 'placed' END
        FROM generate_series(1::bigint, %d) id
        """
            .formatted(table, CUSTOMERS, SCATTER, AMOUNTS, isUpdated, isUpdated, rows),
        "VACUUM ANALYZE " + table);
  }
}
