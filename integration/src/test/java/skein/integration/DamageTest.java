package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.app.tpch.TpchSql;
import skein.integration.harness.Launcher;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// A damaged file gives an error, never a wrong row, and takes no other table with it.
class DamageTest {
  private static final String SUM = "SELECT count(*), sum(n), sum(length(t)) FROM damaged";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFlippedBitIsAnError(boolean cold, @TempDir Path home) throws Exception {
    Path coldDirectory = Files.createDirectory(home.resolve("cold"));
    try (var warehouse = Warehouse.start(new Launcher(home), Warehouse.ONE_PROCESS)) {
      Sql.execute(
          warehouse,
          "CREATE TABLE sound AS SELECT 7 AS n",
          "CREATE TABLE damaged AS SELECT n, random()::text AS t FROM generate_series(1, 300000) AS n");
      if (cold) {
        Sql.execute(
            warehouse,
            TpchSql.createTablespace("cold", coldDirectory),
            "ALTER TABLE damaged SET TABLESPACE cold");
      }
      List<String> right = Sql.rows(warehouse, SUM);
      warehouse.stop();
      Path part = largestFile(cold ? coldDirectory : warehouse.data());

      flipABitInTheMiddle(part);
      warehouse.revive();
      assertThatThrownBy(() -> Sql.rows(warehouse, SUM)).hasMessageContaining("[XX001]");
      assertThat(Sql.rows(warehouse, "SELECT n FROM sound")).containsExactly("7");

      flipABitInTheMiddle(part);
      assertThat(Sql.rows(warehouse, SUM)).isEqualTo(right);
    }
  }

  private static Path largestFile(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(Files::isRegularFile)
          .max(Comparator.comparingLong(file -> file.toFile().length()))
          .orElseThrow();
    }
  }

  private static void flipABitInTheMiddle(Path path) throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(file.length() / 2);
      int flipped = file.read() ^ 1;
      file.seek(file.length() / 2);
      file.write(flipped);
    }
  }
}
