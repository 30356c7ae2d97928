package skein.cluster.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteMetaStoreTest extends MetaStoreContract {
  @TempDir Path directory;

  private Path file() {
    return directory.resolve("odd ?#%20 name").resolve("meta.db");
  }

  @Override
  MetaStore openEmpty() {
    return SqliteMetaStore.open(file());
  }

  @Override
  MetaStore restart() {
    store.close();
    return SqliteMetaStore.open(file());
  }

  @Test
  void leasesEndWithTheProcess() {
    store.write(List.of(put("/a", "durable")));
    store.write(List.of(put("/a", "leased").under(store.grantLease(Duration.ofMinutes(1)))));
    store = restart();
    assertThat(ask(Query.prefix("/"))).isEmpty();
  }

  @Test
  void aFileInUseIsRefusedInOneLine() {
    store = restart();
    assertThatThrownBy(() -> SqliteMetaStore.open(file()))
        .hasMessage(
            "[55006] data directory " + file().getParent() + " is in use by another Skein process");
  }

  @Test
  void onlyTheOwnerCanReadIt() throws IOException {
    store.write(List.of(put("/secret", "key")));
    try (Stream<Path> files = Files.list(file().getParent())) {
      for (Path each : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
            .isEqualTo("rw-------");
      }
    }
  }

  @Test
  void aLaterFormatIsRefused() throws SQLException {
    store.close();
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
        var statement = connection.createStatement()) {
      statement.executeUpdate("PRAGMA user_version = 2");
    }
    assertThatThrownBy(() -> SqliteMetaStore.open(file())).hasMessageContaining("has format 2");
  }
}
