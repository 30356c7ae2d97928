package skein.cluster.catalog;

import skein.core.catalog.Relation;
import skein.core.catalog.Tablespace;

/// What one key of the catalog holds.
public sealed interface CatalogObject {
  String key();

  record SchemaObject(String name) implements CatalogObject {
    @Override
    public String key() {
      return CatalogKeys.SCHEMAS + name;
    }
  }

  record RelationObject(Relation relation) implements CatalogObject {
    @Override
    public String key() {
      return CatalogKeys.numbered(CatalogKeys.RELATIONS, relation.id());
    }
  }

  record TablespaceObject(Tablespace tablespace) implements CatalogObject {
    @Override
    public String key() {
      return CatalogKeys.TABLESPACES + tablespace.name();
    }
  }
}
