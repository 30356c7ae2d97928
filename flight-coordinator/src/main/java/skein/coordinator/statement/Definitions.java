package skein.coordinator.statement;

import java.util.List;
import java.util.function.Function;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Catalog;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.federation.location.Locations;
import skein.sql.command.CatalogChange;
import skein.sql.command.Command;

/// Commits CREATE and DROP.
final class Definitions {
  private Definitions() {}

  /// @param recompile compiles the statement against a catalog that another one changed meanwhile
  static void commit(Scope scope, CatalogChange change, Function<Catalog, Command> recompile) {
    if (change.equals(CatalogChange.NONE)) {
      return;
    }
    change.put().tablespaces().forEach(Locations::probe);
    change.dropped().tablespaces().forEach(dropped -> Tiers.vacate(scope, dropped));
    long compiledVersion = scope.snapshot().catalog().version();
    scope.commit(
        latest ->
            edit(
                latest.version() == compiledVersion
                    ? change
                    : ((Command.Define) recompile.apply(latest)).change()));
  }

  /// Adds a table that was filled while the catalog may have changed. Compiling it again would give
  /// it another id, so what its definition rests on is checked here.
  static CatalogEdit creating(Table table, Catalog latest) {
    QualifiedName name = table.name();
    if (!latest.schemas().contains(name.schema())) {
      throw SqlError.of(
          SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", name.schema());
    }
    if (latest.relation(name) != null) {
      throw SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name.name());
    }
    Tiers.checkExists(table.tablespace(), latest);
    return putting(List.of(table));
  }

  static CatalogEdit putting(List<Table> relations) {
    return CatalogEdit.NONE.putting(List.of(), relations, List.of());
  }

  private static CatalogEdit edit(CatalogChange change) {
    CatalogChange.Entries put = change.put();
    CatalogChange.Entries dropped = change.dropped();
    return CatalogEdit.NONE
        .putting(put.schemas(), put.relations(), put.tablespaces())
        .dropping(dropped.schemas(), dropped.relations(), dropped.tablespaces());
  }
}
