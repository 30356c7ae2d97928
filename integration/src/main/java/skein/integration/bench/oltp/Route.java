package skein.integration.bench.oltp;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import skein.integration.harness.Database;
import skein.integration.harness.FlightSession;
import skein.integration.harness.Warehouse;

/// A way for a client to send a write to a database.
sealed interface Route {
  /// A connection that runs one statement again and again.
  interface Writer extends AutoCloseable {
    /// Returns the number of rows written.
    long write(long[] parameters) throws SQLException;

    @Override
    void close() throws SQLException;
  }

  Database database();

  String name();

  /// @param sql has a `?` for each parameter
  Writer open(String sql) throws IOException, SQLException;

  /// Skein is reached by each of the protocols, and any other database by JDBC.
  static List<Route> to(Database database, List<Protocol> protocols) {
    if (!(database instanceof Warehouse warehouse)) {
      return List.of(new PreparedJdbc(database));
    }
    return protocols.stream()
        .<Route>map(
            protocol ->
                switch (protocol) {
                  case FLIGHT -> new FlightText(warehouse);
                  case JDBC -> new PreparedJdbc(warehouse);
                })
        .toList();
  }

  record FlightText(Warehouse database) implements Route {
    @Override
    public String name() {
      return database.name() + " Flight";
    }

    @Override
    public Writer open(String sql) throws IOException {
      List<String> pieces = Splitter.on('?').splitToList(sql);
      FlightSession session = database.openSession(database.port());
      return new Writer() {
        @Override
        public long write(long[] parameters) {
          var text = new StringBuilder(pieces.getFirst());
          for (int i = 0; i < parameters.length; i++) {
            text.append(parameters[i]).append(pieces.get(i + 1));
          }
          return session.execute(text.toString());
        }

        @Override
        public void close() {
          session.close();
        }
      };
    }
  }

  record PreparedJdbc(Database database) implements Route {
    @Override
    public String name() {
      return database.name() + " JDBC";
    }

    @Override
    public Writer open(String sql) throws IOException, SQLException {
      Connection connection = database.connect();
      PreparedStatement statement = connection.prepareStatement(sql);
      return new Writer() {
        @Override
        public long write(long[] parameters) throws SQLException {
          for (int i = 0; i < parameters.length; i++) {
            statement.setLong(i + 1, parameters[i]);
          }
          return statement.executeUpdate();
        }

        @Override
        public void close() throws SQLException {
          try (connection) {
            statement.close();
          }
        }
      };
    }
  }
}
