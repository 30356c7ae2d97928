package skein.core.catalog;

/// A relation's name within its schema.
public record QualifiedName(String schema, String name) {
  /// Another name in the same schema.
  public QualifiedName sibling(String other) {
    return new QualifiedName(schema, other);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
