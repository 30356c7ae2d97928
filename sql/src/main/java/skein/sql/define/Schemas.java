package skein.sql.define;

import java.util.List;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.bind.Spelling;
import skein.sql.command.CatalogChange;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;

/// CREATE SCHEMA.
public final class Schemas {
  private Schemas() {}

  public static CatalogChange create(Definition.CreateSchema create, Catalog catalog) {
    Name name = create.name();
    if (catalog.schemas().contains(name.last())) {
      if (create.ifNotExists()) {
        return CatalogChange.NONE;
      }
      throw SqlError.of(SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists", name)
          .at(name.at());
    }
    if (Relations.isSystemSchema(name.last())) {
      throw SqlError.of(SqlState.RESERVED_NAME, "the schema name \"%s\" is reserved", name)
          .at(name.at());
    }
    return CatalogChange.putting(
        new CatalogChange.Entries(List.of(name.last()), List.of(), List.of()));
  }

  static SqlError missing(Name schema, Catalog catalog) {
    return Spelling.suggest(
        SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema)
            .at(schema.at()),
        schema.last(),
        catalog.schemas().stream());
  }
}
