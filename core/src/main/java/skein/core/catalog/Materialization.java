package skein.core.catalog;

/// What makes a table a materialized view: the query whose result it holds.
///
/// @param isPopulated false after WITH NO DATA, when the view cannot be read
public record Materialization(String sql, References references, boolean isPopulated) {
  public Materialization withReferences(References changed) {
    return new Materialization(sql, changed, isPopulated);
  }
}
