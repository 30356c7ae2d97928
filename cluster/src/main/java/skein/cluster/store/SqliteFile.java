package skein.cluster.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The latest revision of an embedded store, in a SQLite database that no other process may open.
final class SqliteFile implements AutoCloseable {
  /// Kept as SQLite's `user_version`, which is 0 in a new file.
  private static final int FORMAT = 1;

  private final Path path;
  private final Connection connection;
  private final PreparedStatement put;
  private final PreparedStatement delete;
  private final PreparedStatement tick;

  private SqliteFile(Path path, Connection connection) throws SQLException {
    this.path = path;
    this.connection = connection;
    connection.setAutoCommit(false);
    createOrCheckTables();
    put = connection.prepareStatement("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)");
    delete = connection.prepareStatement("DELETE FROM entries WHERE key = ?");
    tick = connection.prepareStatement("UPDATE clock SET revision = ?");
  }

  static SqliteFile open(Path path) {
    var config = new SQLiteConfig();
    config.setLockingMode(SQLiteConfig.LockingMode.EXCLUSIVE);
    config.setTransactionMode(SQLiteConfig.TransactionMode.EXCLUSIVE);
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.enableFullSync(true);
    config.setBusyTimeout(0);
    config.setGetGeneratedKeys(false);
    try {
      createPrivately(path);
      Connection connection = config.createConnection("jdbc:sqlite:" + path.toUri());
      try {
        return new SqliteFile(path, connection);
      } catch (SQLException | RuntimeException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException | IOException e) {
      throw failure(path, e);
    }
  }

  /// The file holds the keys of tablespaces. SQLite gives its journal the same permissions.
  private static void createPrivately(Path path) throws IOException {
    if (Files.notExists(path)) {
      Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
  }

  private void createOrCheckTables() throws SQLException {
    long format = queryLong("PRAGMA user_version");
    if (format == 0) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(
            """
            CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB NOT NULL,
                                  created INTEGER NOT NULL, modified INTEGER NOT NULL) WITHOUT ROWID;
            CREATE TABLE clock (revision INTEGER NOT NULL);
            INSERT INTO clock VALUES (1);
            PRAGMA user_version = %d
            """
                .formatted(FORMAT));
      }
      connection.commit();
    } else if (format != FORMAT) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "%s has format %d, but this version of Skein reads format %d",
          path,
          format,
          FORMAT);
    }
  }

  History load() {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM entries")) {
      var entries = new ArrayList<Entry>();
      while (rows.next()) {
        entries.add(
            new Entry(rows.getString(1), rows.getBytes(2), rows.getLong(3), rows.getLong(4)));
      }
      long clock = queryLong("SELECT revision FROM clock");
      return new History(
          entries.stream().mapToLong(Entry::modRevision).reduce(clock, Math::max), entries);
    } catch (SQLException e) {
      throw failure(path, e);
    }
  }

  /// Durably applies the changes of one revision. A null entry deletes its key.
  void save(long revision, Map<String, @Nullable Entry> changes) {
    try {
      for (Map.Entry<String, @Nullable Entry> change : changes.entrySet()) {
        Entry entry = change.getValue();
        if (entry == null) {
          delete.setString(1, change.getKey());
          delete.executeUpdate();
        } else {
          put.setString(1, entry.key());
          put.setBytes(2, entry.value());
          put.setLong(3, entry.createRevision());
          put.setLong(4, entry.modRevision());
          put.executeUpdate();
        }
      }
      // A put records the revision by itself, which spares a page.
      if (changes.values().stream().allMatch(Objects::isNull)) {
        tick.setLong(1, revision);
        tick.executeUpdate();
      }
      connection.commit();
    } catch (SQLException e) {
      throw failure(path, e);
    }
  }

  private long queryLong(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(path, e);
    }
  }

  private static SqlError failure(Path path, Exception cause) {
    int code = cause instanceof SQLException sql ? sql.getErrorCode() : -1;
    if (code == SQLiteErrorCode.SQLITE_BUSY.code) {
      return SqlError.of(
          SqlState.OBJECT_IN_USE,
          "data directory %s is in use by another Skein process",
          path.toAbsolutePath().getParent());
    }
    return SqlError.of(
            code == SQLiteErrorCode.SQLITE_FULL.code ? SqlState.DISK_FULL : SqlState.IO_ERROR,
            "cannot use the metadata store %s: %s",
            path,
            cause)
        .causedBy(cause);
  }
}
