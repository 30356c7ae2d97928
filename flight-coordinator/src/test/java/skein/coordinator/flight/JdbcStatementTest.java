package skein.coordinator.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

class JdbcStatementTest extends WarehouseTest {
  @Test
  void tellsQueriesFromUpdates() throws SQLException {
    try (Statement statement = sql.connection().createStatement()) {
      assertThat(statement.execute("CREATE TABLE t (a int, b text)")).isFalse();
      assertThat(statement.execute("INSERT INTO t VALUES (1, 'é'), (2, NULL)")).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(2);
      assertThat(statement.execute("SELECT * FROM t ORDER BY a;")).isTrue();
      assertThat(Jdbc.rows(statement.getResultSet())).containsExactly("1|é", "2|null");
    }
  }

  @Test
  void describesAResultWithoutRows() throws SQLException {
    try (PreparedStatement statement =
            sql.prepare("SELECT 1.5::numeric(9,2) AS price, 'a' AS tag WHERE false");
        ResultSet result = statement.executeQuery()) {
      ResultSetMetaData columns = result.getMetaData();
      assertThat(columns.getColumnCount()).isEqualTo(2);
      assertThat(columns.getColumnLabel(1)).isEqualTo("price");
      assertThat(columns.getColumnType(1)).isEqualTo(Types.DECIMAL);
      assertThat(columns.getPrecision(1)).isEqualTo(9);
      assertThat(columns.getScale(1)).isEqualTo(2);
      assertThat(columns.getColumnType(2)).isEqualTo(Types.VARCHAR);
      assertThat(result.next()).isFalse();
    }
  }

  @Test
  void returnsEveryType() throws SQLException {
    String query =
        """
        SELECT true, 1::smallint, 2, 3::bigint, 1.5::real, 2.5::float8,
          12345678901234567890123456789012345.678, 'a'::char(3), '\\x01ff'::bytea,
          date '1969-12-31', time '01:02:03.000004', timestamp '2026-01-02 03:04:05.000006',
          timestamptz '2026-01-02 03:04:05+02', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid,
          interval '1 month 2 days 3 seconds'
        """;
    try (Statement statement = sql.connection().createStatement();
        ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next()).isTrue();
      assertThat(row.getObject(1)).isEqualTo(true);
      assertThat(row.getShort(2)).isEqualTo((short) 1);
      assertThat(row.getObject(3)).isEqualTo(2);
      assertThat(row.getObject(4)).isEqualTo(3L);
      assertThat(row.getFloat(5)).isEqualTo(1.5f);
      assertThat(row.getObject(6)).isEqualTo(2.5);
      assertThat(row.getBigDecimal(7)).isEqualTo("12345678901234567890123456789012345.678");
      assertThat(row.getString(8)).isEqualTo("a  ");
      assertThat(row.getBytes(9)).containsExactly(1, -1);
      assertThat(row.getString(10)).isEqualTo("1969-12-31");
      assertThat(row.getString(11)).startsWith("01:02:03");
      assertThat(row.getObject(12, LocalDateTime.class)).isEqualTo("2026-01-02T03:04:05.000006");
      assertThat(row.getObject(13, OffsetDateTime.class)).isEqualTo("2026-01-02T01:04:05Z");
      assertThat(row.getString(14)).isEqualTo("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
      assertThat(row.getString(15)).isEqualTo("P1M2DT3S");
    }
  }

  @Test
  void bindsParametersAgainForEachExecution() throws SQLException {
    sql.update("CREATE TABLE t (id int, name text, price numeric(9,2), day date)");
    try (PreparedStatement insert = sql.prepare("INSERT INTO t VALUES (?, ?, ?, ?)")) {
      insert.setInt(1, 1);
      insert.setString(2, "it's");
      insert.setBigDecimal(3, new BigDecimal("1.50"));
      insert.setDate(4, Date.valueOf("2026-03-04"));
      assertThat(insert.executeUpdate()).isEqualTo(1);
      insert.setInt(1, 2);
      insert.setNull(2, Types.VARCHAR);
      // This takes the driver's query path.
      insert.execute();
    }
    try (PreparedStatement select = sql.prepare("SELECT name, price, day FROM t WHERE id = ?")) {
      select.setInt(1, 1);
      assertThat(Jdbc.rows(select.executeQuery())).containsExactly("it's|1.50|2026-03-04");
      select.setInt(1, 2);
      assertThat(Jdbc.rows(select.executeQuery())).containsExactly("null|1.50|2026-03-04");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT INTO t VALUES (?)", "INSERT INTO t SELECT ?::bigint"})
  void commitsABatchWholeOrNotAtAll(String text) throws SQLException {
    sql.update("CREATE TABLE t (a int)");
    try (PreparedStatement insert = sql.prepare(text)) {
      for (long value = 1; value <= 100; value++) {
        insert.setLong(1, value);
        insert.addBatch();
      }
      assertThat(IntStream.of(insert.executeBatch()).sum()).isEqualTo(100);
      for (long value : new long[] {7, 1L << 40}) {
        insert.setLong(1, value);
        insert.addBatch();
      }
      assertThatThrownBy(insert::executeBatch).hasMessageContaining("[22003]");
    }
    assertThat(sql.rows("SELECT count(*), sum(a) FROM t")).containsExactly("100|5050");
  }

  @Test
  void preparedStatementsSeeLaterCommitsButRefuseOtherColumns() throws SQLException {
    sql.update("CREATE TABLE t (a int)");
    try (PreparedStatement select = sql.prepare("SELECT * FROM t")) {
      sql.update("DROP TABLE t");
      sql.update("CREATE TABLE t AS SELECT 5 AS a");
      assertThat(Jdbc.rows(select.executeQuery())).containsExactly("5");
      sql.update("DROP TABLE t");
      sql.update("CREATE TABLE t AS SELECT 'five' AS a");
      assertThatThrownBy(select::executeQuery).hasStackTraceContaining("[0A000] the columns");
    }
  }

  @Test
  void reportsStateAndPosition() throws SQLException {
    assertThatThrownBy(() -> sql.rows("SELECT *\n  FROM missing"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("[42P01] relation \"missing\" does not exist (line 2, column 8)");
    assertThatThrownBy(() -> sql.rows("SELECT 1 / (n - 3) FROM generate_series(1, 5) AS s(n)"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("[22012] division by zero");
    assertThat(sql.rows("SELECT 1")).containsExactly("1");
  }

  @Test
  void survivesAStatementThatIsNestedTooDeeply() throws SQLException {
    int depth = 100_000;
    assertThatThrownBy(() -> sql.rows("SELECT " + "(".repeat(depth) + "1" + ")".repeat(depth)))
        .hasMessageContaining("[54001]");
    assertThat(sql.rows("SELECT ((1))")).containsExactly("1");
  }

  @Test
  void shortensAnErrorThatWouldNotFitATrailer() {
    assertThatThrownBy(() -> sql.rows("SELECT '" + "語".repeat(50_000) + "'::int"))
        .hasMessageContaining("[22P02]");
  }

  @Test
  void refusesWrongCredentials() throws SQLException {
    String url = Jdbc.url(warehouse.port());
    assertThatThrownBy(() -> DriverManager.getConnection(url, "skein", "wrong"))
        .hasStackTraceContaining("[28P01]");
    assertThatThrownBy(() -> DriverManager.getConnection(url, "skein", ""))
        .hasStackTraceContaining("[28P01]");
    assertThatThrownBy(() -> DriverManager.getConnection(url, "other", Jdbc.PASSWORD))
        .hasStackTraceContaining("[28P01]");
    try (var anonymous = new Jdbc(DriverManager.getConnection(url))) {
      assertThatThrownBy(() -> anonymous.rows("SELECT 1")).hasStackTraceContaining("[28000]");
    }
  }

  @Test
  void keepsSettingsPerSession() throws SQLException {
    sql.update("SET TIME ZONE 'Asia/Tokyo'");
    assertThat(sql.rows("SHOW timezone")).containsExactly("Asia/Tokyo");
    assertThat(sql.rows("SELECT (timestamptz '2026-01-01 00:00Z')::text"))
        .containsExactly("2026-01-01 09:00:00+09");
    try (Jdbc other = Jdbc.connect(warehouse.port())) {
      assertThat(other.rows("SHOW timezone")).containsExactly("UTC");
    }
  }
}
