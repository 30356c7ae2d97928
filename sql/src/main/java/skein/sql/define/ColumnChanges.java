package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.Map;
import java.util.function.UnaryOperator;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.catalog.Index;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Binder;
import skein.sql.bind.TableRows;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// The actions of ALTER TABLE on columns that keep the stored rows as they are, where they can.
final class ColumnChanges {
  private ColumnChanges() {}

  static void add(Workspace workspace, Table table, Alteration.AddColumn add) {
    Name name = add.column().name();
    if (table.parent() != null) {
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot add column to a partition");
    }
    if (add.ifNotExists() && Lookup.findColumn(table, name.last()) != null) {
      return;
    }
    requireNew(table, name);
    // A partition that once stood alone may hold values under ids that its parent never had.
    int id = workspace.tree(table).stream().mapToInt(Table::lastColumnId).max().orElseThrow() + 1;
    Column defined = new NewColumns(workspace, table).define(add.column(), id);
    Expression initial =
        defined.defaultSql() == null ? null : SqlText.expression(defined.defaultSql());
    boolean variesByRow = initial != null && isVolatile(workspace, table, initial, defined);
    Column column =
        initial == null || variesByRow
            ? defined
            : defined.withEarlierValue(
                new Binder(workspace.environment()).constant(initial, defined, "DEFAULT"));
    UnaryOperator<Table> extend =
        each ->
            each.edit()
                .columns(ImmutableList.<Column>builder().addAll(each.columns()).add(column).build())
                .lastColumnId(id)
                .build();
    NewRelations.checkColumns(extend.apply(table));
    workspace.editTree(table, extend);
    Table extended =
        variesByRow
            ? Rewrites.rewrite(
                workspace,
                table,
                UnaryOperator.identity(),
                Map.of(column.name(), requireNonNull(initial)))
            : table;
    if (column.notNull() && !variesByRow && column.earlierValue() == null) {
      Verifications.notNull(workspace, extended, column);
    }
    add.constraints()
        .forEach(constraint -> Constraints.add(workspace, workspace.latest(extended), constraint));
  }

  private static boolean isVolatile(
      Workspace workspace, Table table, Expression value, Column column) {
    var rows = new TableRows(table, workspace.environment());
    rows.value(value, column);
    return rows.isVolatile();
  }

  static void drop(Workspace workspace, Table table, Alteration.DropColumn drop) {
    if (drop.ifExists() && Lookup.findColumn(table, drop.column().last()) == null) {
      return;
    }
    Column column = Lookup.column(table, drop.column());
    requireOwn(table, drop.column(), "drop");
    requireNoPartitionKey(workspace, table, column, "drop");
    var drops =
        new Drops(
            workspace,
            "column " + column.name() + " of table " + table.name().name(),
            drop.cascade());
    drops.dependents(Views.using(workspace, table, column));
    workspace.editTree(table, each -> without(each, column));
    drops.members(
        Sequences.ownedBy(workspace, workspace.tree(table)).stream()
            .filter(sequence -> requireNonNull(sequence.owner()).columnId() == column.id())
            .toList());
  }

  /// Rows stay where they are, so a table that loses part of its distribution key is distributed
  /// randomly, and its parts are still sorted by the columns before the dropped one.
  private static Table without(Table table, Column column) {
    int id = column.id();
    boolean wasSpreadByIt =
        table.distribution() instanceof Distribution.Hashed(var ids) && ids.contains(id);
    Table unconstrained =
        Checks.edited(
            Indexes.edited(table, index -> index.columnIds().contains(id) ? null : index),
            check -> Checks.reads(check, column) ? null : check);
    return unconstrained
        .edit()
        .columns(table.columns().stream().filter(other -> other.id() != id).toList())
        .distribution(wasSpreadByIt ? new Distribution.Randomly() : table.distribution())
        .sortKey(table.sortKey().stream().takeWhile(key -> key != id).toList())
        .build();
  }

  static void setDefault(
      Workspace workspace, Table table, Alteration.SetDefault set, boolean isOnly) {
    Column column = Lookup.column(table, set.column());
    Identities.refuse(table, column);
    Column changed = Defaults.set(workspace, table.name(), column, set.value());
    if (isOnly) {
      workspace.put(table.withColumn(changed));
    } else {
      edit(workspace, table, column, each -> each.withDefault(changed.defaultSql()));
    }
  }

  static void setNotNull(Workspace workspace, Table table, Column column) {

    if (!column.notNull()) {
      Verifications.notNull(workspace, table, column);
    }
    edit(workspace, table, column, each -> each.withNotNull(true));
  }

  static void dropNotNull(Workspace workspace, Table table, Name name) {
    Column column = Lookup.column(table, name);
    Identities.refuse(table, column);
    Table parent = workspace.parentOf(table);
    if (parent != null && parent.column(column.id()).notNull()) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION,
          "column \"%s\" is marked NOT NULL in parent table",
          name);
    }
    boolean isInKey =
        workspace.tree(table).stream()
            .flatMap(each -> each.allIndexes().stream())
            .anyMatch(
                index ->
                    index.kind() == Index.Kind.PRIMARY_KEY
                        && index.columnIds().contains(column.id()));
    if (isInKey) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "column \"%s\" is in a primary key", name);
    }
    edit(workspace, table, column, each -> each.withNotNull(false));
  }

  /// Changes a column in a table and in all its partitions.
  static void edit(Workspace workspace, Table table, Column column, UnaryOperator<Column> edit) {
    workspace.editTree(table, each -> each.withColumn(edit.apply(each.column(column.id()))));
  }

  static void requireNew(Relation relation, Name column) {
    if (Lookup.findColumn(relation, column.last()) != null) {
      throw SqlError.of(
              SqlState.DUPLICATE_COLUMN,
              "column \"%s\" of relation \"%s\" already exists",
              column,
              relation.name().name())
          .at(column.at());
    }
  }

  static void requireOwn(Table table, Name column, String verb) {
    if (table.parent() != null) {
      throw SqlError.of(
              SqlState.INVALID_TABLE_DEFINITION, "cannot %s inherited column \"%s\"", verb, column)
          .at(column.at());
    }
  }

  static void requireNoPartitionKey(Workspace workspace, Table table, Column column, String verb) {
    for (Table each : workspace.tree(table)) {
      if (Partitions.keyColumnIds(each).contains(column.id())) {
        throw SqlError.of(
            SqlState.INVALID_TABLE_DEFINITION,
            "cannot %s column \"%s\" because it is part of the partition key of relation \"%s\"",
            verb,
            column.name(),
            each.name().name());
      }
    }
  }
}
