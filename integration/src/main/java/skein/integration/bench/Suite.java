package skein.integration.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/// The data and queries of a benchmark that runs on Skein and on DuckDB.
interface Suite {
  /// @param isTotallyOrdered whether its ORDER BY leaves no ties between different rows
  record Query(String name, String sql, boolean isTotallyOrdered) {}

  /// Where the CSV files are. Its name tells the scale.
  Path directory();

  boolean isGenerated();

  void generate() throws IOException;

  /// For Skein. Whatever starts with DISTRIBUTED is left off for DuckDB.
  List<String> createTables(boolean forS3);

  List<String> copyTables();

  /// Settings under which DuckDB reads the queries as PostgreSQL does.
  default List<String> duckDbSettings() {
    return List.of();
  }

  /// The statements of one query, for one more round.
  List<Query> draw(int number, Connection duckDb) throws SQLException;
}
