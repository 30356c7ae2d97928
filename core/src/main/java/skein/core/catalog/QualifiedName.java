package skein.core.catalog;

/// A relation's name within its schema.
public record QualifiedName(String schema, String name) {
  @Override
  public String toString() {
    return schema + "." + name;
  }
}
