package skein.cluster.catalog;

import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Comment;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Tablespace;

/// What one key of the catalog holds.
public sealed interface CatalogObject {
  String key();

  static CatalogObject of(CatalogEntry entry) {
    return switch (entry) {
      case Relation relation -> new RelationObject(relation);
      case Routine routine -> new RoutineObject(routine);
      case Comment comment -> new CommentObject(comment);
    };
  }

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

  record RoutineObject(Routine routine) implements CatalogObject {
    @Override
    public String key() {
      return CatalogKeys.numbered(CatalogKeys.ROUTINES, routine.id());
    }
  }

  record CommentObject(Comment comment) implements CatalogObject {
    @Override
    public String key() {
      return CatalogKeys.numbered(CatalogKeys.COMMENTS, comment.id());
    }
  }

  record TablespaceObject(Tablespace tablespace) implements CatalogObject {
    @Override
    public String key() {
      return CatalogKeys.TABLESPACES + tablespace.name();
    }
  }
}
