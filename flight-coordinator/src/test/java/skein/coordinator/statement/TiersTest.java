package skein.coordinator.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import skein.coordinator.WarehouseTest;

class TiersTest extends WarehouseTest {
  private static final String TIERS =
      "SELECT partition_name, tablespace, tier, row_count FROM skein.partitions ORDER BY 1";

  @BeforeEach
  void load() throws SQLException {
    sql.update("CREATE TABLESPACE cold LOCATION '" + directory.resolve("cold").toUri() + "'");
    sql.update("CREATE TABLE t (n int) PARTITION BY RANGE (n)");
    sql.update("CREATE TABLE t_new PARTITION OF t FOR VALUES FROM (60) TO (200)");
    sql.update("CREATE TABLE t_old PARTITION OF t FOR VALUES FROM (0) TO (60)");
    sql.update("INSERT INTO t SELECT * FROM generate_series(0, 99)");
  }

  @Test
  void movesAPartitionThereAndBack() throws SQLException {
    sql.update("ALTER TABLE t_old SET TABLESPACE cold");
    assertThat(sql.rows(TIERS)).containsExactly("t_new|pg_default|hot|40", "t_old|cold|cold|60");
    assertThat(sql.rows("SELECT row_count, local_bytes FROM skein.parts WHERE tier = 'cold'"))
        .containsExactly("60|0");
    assertThat(sql.rows("SELECT sum(n) FROM t")).containsExactly("4950");
    sql.update("ALTER TABLE t SET TABLESPACE pg_default");
    assertThat(sql.rows(TIERS))
        .containsExactly("t_new|pg_default|hot|40", "t_old|pg_default|hot|60");
    assertThat(sql.rows("SELECT sum(n) FROM t")).containsExactly("4950");
  }

  @Test
  void laterRowsAreHotUntilTieringRuns() throws SQLException {
    sql.update("ALTER TABLE t SET TABLESPACE cold");
    sql.update("INSERT INTO t VALUES (100)");
    assertThat(sql.rows(TIERS)).containsExactly("t_new|cold|mixed|41", "t_old|cold|cold|60");
    sql.update("CALL skein.run_tiering()");
    assertThat(sql.rows(TIERS)).containsExactly("t_new|cold|cold|41", "t_old|cold|cold|60");
  }

  @Test
  void dropsATablespaceOnlyOnceItIsEmpty() throws IOException, SQLException {
    sql.update("ALTER TABLE t SET TABLESPACE cold");
    assertThatThrownBy(() -> sql.update("DROP TABLESPACE cold")).hasMessageContaining("[55000]");
    sql.update("DROP TABLE t");
    sql.update("DROP TABLESPACE cold");
    try (Stream<Path> objects = Files.walk(directory.resolve("cold"))) {
      assertThat(objects.filter(Files::isRegularFile)).isEmpty();
    }
  }

  @Test
  void keepsATablespaceThatAFailedMoveLeftRowsIn() throws IOException, SQLException {
    Path colder = directory.resolve("colder");
    sql.update("CREATE TABLESPACE colder LOCATION '" + colder.toUri() + "'");
    sql.update("ALTER TABLE t SET TABLESPACE cold");
    Files.move(colder, directory.resolve("unmounted"));
    Files.writeString(colder, "not a directory");
    assertThatThrownBy(() -> sql.update("ALTER TABLE t SET TABLESPACE colder"))
        .hasMessageContaining("[58");
    assertThatThrownBy(() -> sql.update("DROP TABLESPACE cold")).hasMessageContaining("[55000]");
    assertThat(sql.rows("SELECT sum(n) FROM t")).containsExactly("4950");
  }

  @Test
  void refusesALocationThatCannotBeWritten() throws IOException {
    Path file = Files.writeString(directory.resolve("file"), "");
    assertThatThrownBy(() -> sql.update("CREATE TABLESPACE bad LOCATION '" + file.toUri() + "'"))
        .hasMessageContaining("[58");
    assertThatThrownBy(() -> sql.update("ALTER TABLE t SET TABLESPACE bad"))
        .hasMessageContaining("[42704]");
  }
}
