package skein.sql.bind;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a query can name besides its own FROM clause.
///
/// @param outer the scope of the nearest enclosing query
/// @param commonTables the queries of all enclosing WITH clauses that are visible, by name
record Surroundings(
    @Nullable Scope outer, Map<String, CommonTable> commonTables, Relations relations) {
  static Surroundings of(Relations relations) {
    return new Surroundings(null, Map.of(), relations);
  }

  Surroundings inside(Scope scope) {
    return new Surroundings(scope, commonTables, relations);
  }

  Surroundings with(String name, CommonTable table) {
    var tables = new HashMap<>(commonTables);
    tables.put(name, table);
    return new Surroundings(outer, tables, relations);
  }
}
