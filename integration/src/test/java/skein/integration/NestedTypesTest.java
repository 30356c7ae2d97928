package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Arrays and JSON on their way in and out: COPY, both tiers, and JDBC.
@ExtendWith(SharedServers.Resolver.class)
class NestedTypesTest {
  @ParameterizedTest
  @ValueSource(ints = {Warehouse.ONE_PROCESS, 3})
  void loadedValuesAreTheSameHotAndCold(
      int segments, SharedServers servers, @TempDir Path directory) throws Exception {
    var csv = new StringBuilder("id,tags,spans,doc\n");
    for (int id = 0; id < 6000; id++) {
      csv.append(
          id % 3 == 0
              ? id + ",,,\n"
              : "%d,\"{t%d,NULL,\"\"a b\"\"}\",{%d days},\"{\"\"n\"\": %d.0}\"\n"
                  .formatted(id, id % 2, id % 2, id % 2));
    }
    Path file = Files.writeString(directory.resolve("rows.csv"), csv);
    try (Connection connection =
        servers.connect(servers.warehouse(segments), servers.newSchemaName(), 0)) {
      Sql.execute(
          connection,
          "CREATE TABLE t (id int, tags text[], spans interval[], doc jsonb)",
          "COPY t FROM '" + file + "' (FORMAT csv, HEADER true)");
      for (String tablespace : List.of("cold", "pg_default")) {
        Sql.execute(connection, "ALTER TABLE t SET TABLESPACE " + tablespace);
        assertThat(
                Sql.rows(
                    connection,
                    "SELECT tags::text, spans::text, doc, count(*) FROM t GROUP BY tags, spans, doc ORDER BY doc"))
            .containsExactly(
                "{t0,NULL,\"a b\"}|{00:00:00}|{\"n\": 0.0}|2000",
                "{t1,NULL,\"a b\"}|{\"1 day\"}|{\"n\": 1.0}|2000",
                "null|null|null|2000");
        for (String condition :
            List.of("doc = '{\"n\": 1}'", "tags[1] = 't1'", "spans > '{1 hour}'", "doc IS NULL")) {
          assertThat(Sql.rows(connection, "SELECT count(*) FROM t WHERE " + condition))
              .containsExactly("2000");
        }
      }
    }
  }

  @Test
  void jdbcBindsAndReadsArrays(SharedServers servers) throws Exception {
    try (Connection connection =
        servers.connect(servers.warehouse(3), servers.newSchemaName(), 0)) {
      Sql.execute(connection, "CREATE TABLE t (id int, votes int[], doc jsonb)");
      try (var insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
        for (long id = 1; id <= 3; id++) {
          insert.setLong(1, id);
          insert.setArray(2, connection.createArrayOf("BIGINT", new Long[] {id, null}));
          insert.setString(3, "{\"k" + id + "\":1}");
          insert.addBatch();
        }
        insert.executeBatch();
      }
      try (var query =
          connection.prepareStatement(
              "SELECT votes, doc FROM t WHERE id = ANY (?) AND doc ? ? LIMIT ?")) {
        for (Long[] ids :
            List.of(new Long[] {1L, 2L}, new Long[] {2L, 3L}, new Long[] {7L, null, 2L})) {
          query.setArray(1, connection.createArrayOf("BIGINT", ids));
          query.setString(2, "k2");
          query.setInt(3, 5);
          try (var rows = query.executeQuery()) {
            assertThat(rows.next()).isTrue();
            assertThat((Object[]) rows.getArray(1).getArray()).containsExactly(2, null);
            assertThat(rows.getString(2)).isEqualTo("{\"k2\": 1}");
            assertThat(rows.next()).isFalse();
          }
        }
      }
      try (var columns = connection.getMetaData().getColumns(null, null, "t", "votes")) {
        assertThat(columns.next()).isTrue();
        assertThat(columns.getInt("DATA_TYPE")).isEqualTo(Types.ARRAY);
      }
    }
  }
}
