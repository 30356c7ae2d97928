package skein.core.catalog;

/// What the catalog keeps under an id. Ids are unique in a warehouse and never reused.
public sealed interface CatalogEntry permits SchemaMember, Comment {
  long id();
}
