package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Binder;
import skein.sql.command.CatalogChange;
import skein.sql.command.Environment;
import skein.sql.syntax.Definition;

/// CREATE VIEW.
public final class Views {
  private Views() {}

  public static CatalogChange create(Definition.CreateView create, Environment environment) {
    QualifiedName name = NewRelations.name(create.name(), environment);
    var binder = new Binder(environment);
    List<Column> columns =
        NewRelations.columns(
            binder.query(create.query()).fields(), create.columns(), create.name().at());
    Relation existing = environment.catalog().relation(name);
    if (existing != null && !create.orReplace()) {
      throw NewRelations.duplicate(create.name());
    }
    var view =
        new View(
            existing != null ? existing.id() : environment.newIds().getAsLong(),
            name,
            columns,
            create.sql(),
            environment.settings().searchPath(),
            binder.dependencies().stream()
                .map(id -> source(requireNonNull(environment.catalog().relation(id))))
                .toList());
    if (existing != null) {
      try {
        checkReplacement(existing, view, environment.catalog());
      } catch (SqlError error) {
        throw error.at(create.name().at());
      }
    }
    return CatalogChange.putting(CatalogChange.Entries.of(view));
  }

  private static View.Source source(Relation relation) {
    return new View.Source(
        relation.id(),
        relation.name(),
        relation.columns().stream()
            .map(column -> new View.SourceColumn(column.id(), column.name(), true))
            .toList());
  }

  private static void checkReplacement(Relation existing, View view, Catalog catalog) {
    if (!(existing instanceof View)) {
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a view", view.name().name());
    }
    List<Column> kept = existing.columns();
    if (view.columns().size() < kept.size()
        || !view.columns().subList(0, kept.size()).equals(kept)) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "cannot drop, rename or retype the columns of a view");
    }
    Set<Long> users = Drops.withDependents(List.of(existing), catalog).keySet();
    if (!Collections.disjoint(users, view.dependencies())) {
      throw SqlError.of(
          SqlState.INVALID_OBJECT_DEFINITION, "view \"%s\" would read itself", view.name().name());
    }
    // Views are kept as text, so a `*` in another view would start to mean more.
    if (view.columns().size() > kept.size() && users.size() > 1) {
      throw SqlError.unsupported("adding columns to a view that other views read");
    }
  }
}
