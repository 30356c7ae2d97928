package skein.core.catalog;

/// A relation or a function.
public sealed interface SchemaMember extends CatalogEntry permits Relation, Routine {
  QualifiedName name();

  /// What its stored SQL names, and so what it cannot outlive.
  default References references() {
    return References.NONE;
  }
}
