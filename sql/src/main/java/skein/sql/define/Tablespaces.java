package skein.sql.define;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.bind.Spelling;
import skein.sql.command.CatalogChange;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;

/// CREATE TABLESPACE and ALTER TABLE SET TABLESPACE.
public final class Tablespaces {
  private Tablespaces() {}

  public static CatalogChange create(Definition.CreateTablespace create, Catalog catalog) {
    Name name = create.name();
    if (name.last().startsWith("pg_")) {
      throw SqlError.of(SqlState.RESERVED_NAME, "the tablespace name \"%s\" is reserved", name)
          .at(name.at());
    }
    if (catalog.tablespace(name.last()) != null) {
      throw SqlError.of(SqlState.DUPLICATE_OBJECT, "tablespace \"%s\" already exists", name)
          .at(name.at());
    }
    var options = new LinkedHashMap<String, String>();
    for (Option option : create.options()) {
      if (option.value() == null || options.put(option.name(), option.value()) != null) {
        // The name is left out: it may be a secret that lacks its quotes.
        throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "an option must have exactly one value")
            .at(option.at());
      }
    }
    return CatalogChange.putting(
        CatalogChange.Entries.of(new Tablespace(name.last(), create.location(), options)));
  }

  public static Command move(Definition.SetTablespace alter, Environment environment) {
    var relations = new Relations(environment);
    if (alter.ifExists() && relations.find(alter.table()) == null) {
      return Command.Define.of(CatalogChange.NONE);
    }
    return new Command.SetTablespace(
        relations.table(alter.table()), resolve(alter.tablespace(), environment.catalog()));
  }

  /// Null for the segments' own disks.
  static @Nullable Tablespace resolve(Name name, Catalog catalog) {
    Tablespace tablespace = catalog.tablespace(name.toString());
    if (tablespace == null && !name.toString().equals(Tablespace.LOCAL)) {
      throw Spelling.suggest(
          SqlError.of(SqlState.UNDEFINED_OBJECT, "tablespace \"%s\" does not exist", name)
              .at(name.at()),
          name.last(),
          catalog.tablespaces().stream().map(Tablespace::name));
    }
    return tablespace;
  }
}
