package skein.integration.bench.crash;

import java.sql.Connection;
import java.sql.SQLException;

/// What a [Client] does over and over.
interface Job {
  /// After a failure, the connection may be in a transaction.
  void runOnce(Connection connection) throws SQLException;
}
