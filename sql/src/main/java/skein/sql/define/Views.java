package skein.sql.define;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Binder;
import skein.sql.command.Environment;
import skein.sql.syntax.Definition;

/// CREATE VIEW.
final class Views {
  private Views() {}

  static void create(Workspace workspace, Definition.CreateView create) {
    Environment environment = workspace.original();
    var binder = new Binder(environment);
    List<Column> columns =
        NewRelations.columns(binder.query(create.query()).fields(), create.columns());
    References references = binder.references();
    try {
      // A view cannot outlive what it reads.
      boolean isTemporary =
          create.isTemporary() || NewRelations.namesTemporary(workspace, references);
      QualifiedName name = NewRelations.name(create.name(), isTemporary, environment);
      Relation existing =
          workspace.holder(create.orReplace() ? name : NewRelations.requireFree(workspace, name));
      var view =
          new View(
              existing != null ? existing.id() : workspace.newId(),
              name,
              columns,
              Moments.pinInQuery(create.sql(), environment),
              references);
      NewRelations.checkColumns(view);
      if (existing != null) {
        checkReplacement(workspace, existing, view);
      }
      workspace.put(view);
    } catch (SqlError error) {
      throw error.at(create.name().at());
    }
  }

  private static void checkReplacement(Workspace workspace, Relation existing, View view) {
    if (!(existing instanceof View)) {
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a view", view.name().name());
    }
    List<Column> kept = existing.columns();
    if (view.columns().size() < kept.size()
        || !view.columns().subList(0, kept.size()).equals(kept)) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "cannot drop, rename or retype the columns of a view");
    }
    if (!Collections.disjoint(
        Drops.withDependents(workspace, List.of(existing)).keySet(), view.references().ids())) {
      throw SqlError.of(
          SqlState.INVALID_OBJECT_DEFINITION, "view \"%s\" would read itself", view.name().name());
    }
  }

  /// The views and functions that refer to a column of a table or of one of its partitions.
  static List<SchemaMember> using(Workspace workspace, Table table, Column column) {
    Set<Long> tableIds = workspace.tree(table).stream().map(Table::id).collect(Collectors.toSet());
    return workspace.all(SchemaMember.class).stream()
        .filter(
            user ->
                user.references().sources().stream()
                    .filter(source -> tableIds.contains(source.relationId()))
                    .flatMap(source -> source.columns().stream())
                    .anyMatch(seen -> seen.used() && seen.id() == column.id()))
        .toList();
  }
}
