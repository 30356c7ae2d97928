package skein.core.catalog;

import java.util.List;

/// A stored query, bound again at each use. Its names keep the meaning that they first had,
/// whatever is renamed, added or created later.
///
/// @param searchPath the schemas in which the names in `sql` were first looked up
/// @param sources the relations that the query names
public record View(
    long id,
    QualifiedName name,
    List<Column> columns,
    String sql,
    List<String> searchPath,
    List<Source> sources)
    implements Relation {

  /// A relation as the query sees it: with the name and the columns that it had when the view was
  /// made.
  public record Source(long relationId, QualifiedName name, List<SourceColumn> columns) {}

  /// @param used whether the query refers to it; if not, it may have been dropped or retyped since
  public record SourceColumn(int id, String name, boolean used) {}

  /// The ids of the relations that the query names.
  public List<Long> dependencies() {
    return sources.stream().map(Source::relationId).toList();
  }

  public View withName(QualifiedName changed) {
    return new View(id, changed, columns, sql, searchPath, sources);
  }

  public View withColumns(List<Column> changed) {
    return new View(id, name, changed, sql, searchPath, sources);
  }

  public View withSources(List<Source> changed) {
    return new View(id, name, columns, sql, searchPath, changed);
  }
}
