package skein.core.catalog;

import java.util.List;

/// A stored query, bound again at each use.
public record View(
    long id, QualifiedName name, List<Column> columns, String sql, References references)
    implements Relation {

  public View withName(QualifiedName changed) {
    return new View(id, changed, columns, sql, references);
  }

  public View withColumns(List<Column> changed) {
    return new View(id, name, changed, sql, references);
  }

  public View withReferences(References changed) {
    return new View(id, name, columns, sql, changed);
  }
}
