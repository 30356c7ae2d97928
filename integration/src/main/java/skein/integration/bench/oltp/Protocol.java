package skein.integration.bench.oltp;

/// How a client writes to Skein.
public enum Protocol {
  /// SQL text through Arrow's Flight client.
  FLIGHT,
  /// A prepared statement of Apache's JDBC driver.
  JDBC
}
