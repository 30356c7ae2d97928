package skein.coordinator.flight;

import java.util.List;
import skein.coordinator.statement.Identifiers;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A descriptor's path names a table: alone, or after its schema. The names are exact, as if
/// quoted.
final class TablePaths {
  private TablePaths() {}

  static List<String> checked(List<String> path) {
    if (path.isEmpty() || path.size() > 2) {
      throw SqlError.of(
          SqlState.INVALID_NAME, "a path is a table's name, or a schema's and a table's");
    }
    return path;
  }

  static String selectAll(List<String> path) {
    return "SELECT * FROM " + Identifiers.quoted(checked(path));
  }
}
