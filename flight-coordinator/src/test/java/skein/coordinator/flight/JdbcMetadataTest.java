package skein.coordinator.flight;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

class JdbcMetadataTest extends WarehouseTest {
  @Test
  void listsSchemasTablesAndColumns() throws SQLException {
    sql.update("CREATE SCHEMA shop");
    sql.update("CREATE TABLE shop.order_lines (id bigint NOT NULL, price numeric(9,2))");
    sql.update("CREATE VIEW shop.orders AS SELECT id FROM shop.order_lines");
    DatabaseMetaData metadata = sql.connection().getMetaData();

    assertThat(Jdbc.rows(metadata.getCatalogs())).containsExactly("skein");
    assertThat(values(metadata.getSchemas(), "TABLE_SCHEM"))
        .containsExactly("information_schema", "public", "shop", "skein");
    assertThat(values(metadata.getTables(null, "shop", "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("order_lines TABLE", "orders VIEW");
    assertThat(values(metadata.getTables(null, null, "order\\_%", null), "TABLE_NAME"))
        .containsExactly("order_lines");
    assertThat(values(metadata.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
        .containsExactly("orders");
    assertThat(values(metadata.getTables("other", null, null, null), "TABLE_NAME")).isEmpty();
    assertThat(
            values(
                metadata.getColumns(null, "shop", "order_lines", null),
                "COLUMN_NAME",
                "TYPE_NAME",
                "IS_NULLABLE"))
        .containsExactly("id bigint NO", "price numeric YES");
    assertThat(Jdbc.rows(metadata.getPrimaryKeys(null, "shop", "order_lines"))).isEmpty();
    assertThat(Jdbc.rows(metadata.getImportedKeys(null, "shop", "order_lines"))).isEmpty();
    assertThat(Jdbc.rows(metadata.getExportedKeys(null, "shop", "order_lines"))).isEmpty();
  }

  @Test
  void listsMaterializedViewsAndRemarks() throws SQLException {
    sql.run(
        "CREATE MATERIALIZED VIEW noted AS SELECT 1 AS a, 2 AS b",
        "COMMENT ON COLUMN noted.b IS 'the second'");
    DatabaseMetaData metadata = sql.connection().getMetaData();
    assertThat(values(metadata.getTables(null, null, "noted", null), "TABLE_TYPE"))
        .containsExactly("MATERIALIZED VIEW");
    assertThat(values(metadata.getColumns(null, null, "noted", null), "COLUMN_NAME", "REMARKS"))
        .containsExactly("a null", "b the second");
  }

  @Test
  void listsKeysAndOnlyWhatTheSessionSees() throws SQLException {
    try (Jdbc other = Jdbc.connect(warehouse.port())) {
      other.update("CREATE TEMPORARY TABLE theirs (a int)");
      sql.run(
          "BEGIN",
          "CREATE TEMPORARY TABLE mine (a int)",
          "CREATE TABLE keyed (a serial, b int, c int, PRIMARY KEY (b, a))");
      DatabaseMetaData metadata = sql.connection().getMetaData();
      assertThat(
              values(
                  metadata.getTables(null, null, null, new String[] {"TABLE"}),
                  "TABLE_SCHEM",
                  "TABLE_NAME"))
          .containsExactly("pg_temp mine", "public keyed");
      assertThat(
              values(
                  metadata.getPrimaryKeys(null, null, "keyed"),
                  "COLUMN_NAME",
                  "KEY_SEQ",
                  "PK_NAME"))
          .containsExactly("b 1 keyed_pkey", "a 2 keyed_pkey");
      assertThat(values(metadata.getColumns(null, null, "keyed", null), "IS_AUTOINCREMENT"))
          .containsExactly("YES", "NO", "NO");
      assertThat(metadata.getDefaultTransactionIsolation())
          .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    }
  }

  /// The driver throws NullPointerException for any fact that the server left out.
  @Test
  void answersEveryQuestionAboutTheServer() throws ReflectiveOperationException, SQLException {
    DatabaseMetaData metadata = sql.connection().getMetaData();
    assertThat(metadata.getDatabaseProductName()).isEqualTo("Skein");
    var failures = new ArrayList<String>();
    for (Method question : DatabaseMetaData.class.getMethods()) {
      Class<?> answer = question.getReturnType();
      if (question.getParameterCount() == 0 && (answer.isPrimitive() || answer == String.class)) {
        try {
          question.invoke(metadata);
        } catch (InvocationTargetException e) {
          failures.add(question.getName() + ": " + e.getCause());
        }
      }
    }
    assertThat(failures).isEmpty();
  }

  private static List<String> values(ResultSet result, String... columns) throws SQLException {
    try (result) {
      var rows = new ArrayList<String>();
      while (result.next()) {
        var row = new StringJoiner(" ");
        for (String column : columns) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
