package skein.sql.define;

import skein.core.catalog.Catalog;
import skein.core.catalog.Comment;
import skein.core.catalog.SchemaMember;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.Spelling;

/// CREATE SCHEMA and ALTER SCHEMA.
final class Schemas {
  private Schemas() {}

  static void create(Workspace workspace, Definition.CreateSchema create) {
    if (!create.ifNotExists() || !workspace.catalog().schemas().contains(create.name().last())) {
      add(workspace, create.name());
    }
  }

  static void rename(Workspace workspace, Definition.RenameSchema rename) {
    String from = rename.name().last();
    requireUsable(rename.name(), workspace.catalog());
    add(workspace, rename.to());
    workspace.dropSchema(from);
    Comments.rename(
        workspace, Comment.Subject.DATABASE, Comment.Part.SCHEMA, from, rename.to().last());
    Renames.moveAll(
        workspace,
        workspace.all(SchemaMember.class).stream()
            .filter(each -> each.name().schema().equals(from))
            .toList(),
        rename.to().last());
  }

  private static void add(Workspace workspace, Name name) {
    if (workspace.catalog().schemas().contains(name.last())) {
      throw SqlError.of(SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists", name)
          .at(name.at());
    }
    if (Relations.isSystemSchema(name.last())) {
      throw SqlError.of(SqlState.RESERVED_NAME, "the schema name \"%s\" is reserved", name)
          .at(name.at());
    }
    workspace.putSchema(name.last());
  }

  /// Requires a schema that exists and that users may change.
  static void requireUsable(Name schema, Catalog catalog) {
    if (Relations.isSystemSchema(schema.toString())) {
      throw SqlError.of(
              SqlState.INSUFFICIENT_PRIVILEGE, "cannot change the system schema \"%s\"", schema)
          .at(schema.at());
    }
    if (!catalog.schemas().contains(schema.toString())) {
      throw Spelling.suggest(
          SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema)
              .at(schema.at()),
          schema.last(),
          catalog.schemas().stream());
    }
  }
}
