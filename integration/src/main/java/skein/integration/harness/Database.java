package skein.integration.harness;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/// A running server that speaks PostgreSQL's dialect through JDBC.
public interface Database {
  String name();

  Connection connect() throws IOException, SQLException;

  /// Those that serve it now.
  List<ProcessHandle> processes() throws IOException, InterruptedException;
}
