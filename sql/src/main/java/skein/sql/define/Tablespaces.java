package skein.sql.define;

import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.command.CatalogChange;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;
import skein.sql.command.Environment;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.Spelling;

/// CREATE TABLESPACE, DROP TABLESPACE and ALTER TABLE SET TABLESPACE.
final class Tablespaces {
  private Tablespaces() {}

  static void create(Workspace workspace, Definition.CreateTablespace create) {
    Catalog catalog = workspace.catalog();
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
    var tablespace = new Tablespace(name.last(), create.location(), options);
    workspace.run(new DdlStep.Change(CatalogChange.putting(CatalogChange.Entries.of(tablespace))));
  }

  static void drop(Workspace workspace, Definition.Drop drop) {
    if (drop.cascade() || drop.names().size() > 1) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "DROP TABLESPACE takes one name and no CASCADE");
    }
    Catalog catalog = workspace.catalog();
    Name name = drop.names().getFirst();
    boolean isLocal = name.toString().equals(Tablespace.LOCAL);
    if (drop.ifExists() && !isLocal && catalog.tablespace(name.toString()) == null) {
      return;
    }
    Tablespace tablespace = resolve(name, catalog);
    if (tablespace == null) {
      throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "cannot drop the tablespace %s", name)
          .at(name.at());
    }
    for (Table table : workspace.all(Table.class)) {
      if (tablespace.name().equals(table.tablespace())) {
        throw SqlError.of(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "tablespace \"%s\" is not empty", name)
            .hint("Drop %s, or move it with ALTER TABLE ... SET TABLESPACE.", table.name());
      }
    }
    workspace.run(new DdlStep.Change(CatalogChange.dropping(CatalogChange.Entries.of(tablespace))));
  }

  static Command move(Definition.Alter alter, Name tablespace, Environment environment) {
    var relations = new Relations(environment);
    Name table = alter.target().name();
    if (alter.ifExists() && relations.find(table) == null) {
      return new Command.Define(List.of());
    }
    if (alter.target().isOnly() && relations.table(table).partitioning() != null) {
      throw SqlError.unsupported("moving ONLY a partitioned table").at(table.at());
    }
    return new Command.SetTablespace(
        relations.table(table), resolve(tablespace, environment.catalog()));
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
