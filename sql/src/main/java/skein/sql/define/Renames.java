package skein.sql.define;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Name;

/// Gives relations, functions and columns other names. Views go on seeing the names that they were
/// made with.
final class Renames {
  private Renames() {}

  static void rename(Workspace workspace, Relation relation, String to) {
    var newNames = new LinkedHashMap<Relation, QualifiedName>();
    newNames.put(relation, relation.name().sibling(to));
    if (relation instanceof Table table) {
      // Greenplum's syntax finds a partition by a name that starts with its parent's.
      String prefix = ClassicPartitions.namePrefix(workspace, table);
      for (Table partition : workspace.tree(table)) {
        String name = partition.name().name();
        if (name.startsWith(prefix)) {
          newNames.put(
              partition,
              partition.name().sibling(to + name.substring(table.name().name().length())));
        }
      }
    }
    NewRelations.requireFree(workspace, relation.name().sibling(to));
    apply(workspace, newNames);
  }

  static void setSchema(Workspace workspace, SchemaMember member, Name schema) {
    if (NewRelations.isTemporary(member) || Catalog.isTemporary(schema.last())) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED, "cannot move objects into or out of temporary schemas");
    }
    if (member instanceof Sequence sequence && sequence.owner() != null) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED, "cannot move an owned sequence into another schema");
    }
    Schemas.requireUsable(schema, workspace.original().catalog());
    var moved = new ArrayList<>(List.of(member));
    if (member instanceof Table table) {
      moved.addAll(Sequences.ownedBy(workspace, List.of(table)));
    }
    moveAll(workspace, moved, schema.last());
  }

  static void moveAll(Workspace workspace, List<SchemaMember> members, String schema) {
    apply(
        workspace, Maps.toMap(members, member -> new QualifiedName(schema, member.name().name())));
  }

  /// Renames all at once, so two relations can trade names.
  static void apply(Workspace workspace, Map<? extends SchemaMember, QualifiedName> newNames) {
    var sequences = new HashMap<QualifiedName, QualifiedName>();
    newNames.keySet().forEach(workspace::drop);
    newNames.forEach(
        (member, name) -> {
          SchemaMember renamed =
              switch (member) {
                case Routine routine -> routine.withName(name);
                case Table table -> table.edit().name(name).build();
                case View view -> view.withName(name);
                case Sequence sequence -> {
                  sequences.put(sequence.name(), name);
                  yield sequence.withName(name);
                }
              };
          switch (renamed) {
            case Relation relation ->
                Workspace.namesOf(relation)
                    .forEach(each -> NewRelations.requireFree(workspace, each));
            case Routine routine -> {
              if (!name.equals(member.name())) {
                Routines.requireFree(workspace, routine);
              }
            }
          }
          workspace.put(renamed);
        });
    Defaults.followRenamed(workspace, sequences);
  }

  static void renameColumn(Workspace workspace, Relation relation, Name from, Name to) {
    Column column = Lookup.column(relation, from);
    ColumnChanges.requireNew(relation, to);
    if (relation instanceof View view) {
      workspace.put(
          view.withColumns(
              view.columns().stream()
                  .map(each -> each.equals(column) ? each.withName(to.last()) : each)
                  .toList()));
    } else if (relation instanceof Table table) {
      ColumnChanges.requireOwn(table, from, "rename");
      workspace.editTree(
          table,
          each ->
              Checks.edited(
                  each.withColumn(each.column(column.id()).withName(to.last())),
                  check -> Checks.withColumnRenamed(check, column.name(), to.last())));
      NewRelations.checkColumns(workspace.latest(table));
    }
  }
}
