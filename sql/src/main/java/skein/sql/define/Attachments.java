package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Rex;
import skein.sql.bind.PartitionRules;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Name;

/// Makes a table a partition, and a partition a table.
final class Attachments {
  private Attachments() {}

  static void attach(Workspace workspace, Table parent, Alteration.Attach attach) {
    PartitionBound bound = new Bounds(workspace, parent).evaluate(attach.bound());
    Table table = Lookup.table(workspace, attach.table());
    checkAttachable(workspace, parent, table);
    Partitions.makeRoom(workspace, parent, Map.of(table.name().name(), bound));
    attach(workspace, parent, table, bound);
  }

  static void checkAttachable(Workspace workspace, Table parent, Table table) {
    if (table.parent() != null) {
      throw SqlError.of(
          SqlState.WRONG_OBJECT_TYPE, "\"%s\" is already a partition", table.name().name());
    }
    if (workspace.lineage(parent).getLast().id() == table.id()) {
      throw SqlError.of(SqlState.DUPLICATE_TABLE, "circular inheritance not allowed");
    }
    Partitions.checkFits(
        workspace, parent, table.name(), workspace.lineage(workspace.tree(table).getLast()).size());
    for (Column column : table.columns()) {
      if (Lookup.findColumn(parent, column.name()) == null) {
        throw mismatch(table, "contains column \"" + column.name() + "\" not found in its parent");
      }
      if (column.identity() != null) {
        throw SqlError.of(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "table \"%s\" being attached contains an identity column \"%s\"",
                table.name().name(),
                column.name())
            .hint("Use ALTER COLUMN ... DROP IDENTITY first.");
      }
    }
    parent.columns().forEach(column -> checkColumn(table, column));
    for (Check check : parent.checks()) {
      if (!Checks.has(table, check)) {
        throw mismatch(
            table, "is missing constraint \"" + check.name() + "\", or defines it differently");
      }
      if (check.validated() && !requireNonNull(Checks.named(table, check.name())).validated()) {
        throw SqlError.of(
            SqlState.INVALID_OBJECT_DEFINITION,
            "constraint \"%s\" conflicts with NOT VALID constraint on child table \"%s\"",
            check.name(),
            table.name().name());
      }
    }
  }

  private static void checkColumn(Table table, Column wanted) {
    Column own = Lookup.findColumn(table, wanted.name());
    if (own == null) {
      throw mismatch(table, "is missing column \"" + wanted.name() + "\"");
    }
    if (!own.type().equals(wanted.type())) {
      throw mismatch(table, "has different type for column \"" + wanted.name() + "\"");
    }
    if (wanted.notNull() && !own.notNull()) {
      throw mismatch(table, "must have column \"" + wanted.name() + "\" marked NOT NULL");
    }
  }

  private static SqlError mismatch(Table table, String complaint) {
    return SqlError.of(
        SqlState.DATATYPE_MISMATCH, "child table \"%s\" %s", table.name().name(), complaint);
  }

  /// Attaches a table for which the parent has room. Its rows are checked against the bound, and
  /// written again only if they are not stored and spread as the parent's are.
  ///
  /// @return the partition
  static Table attach(Workspace workspace, Table parent, Table table, PartitionBound bound) {
    Verifications.noRow(
        workspace,
        table,
        List.of(
            table.column(
                Lookup.sameColumnId(parent, new Bounds(workspace, parent).key().id(), table))),
        rows -> {
          IntFunction<RexNode> columns = id -> rows.column(Lookup.sameColumnId(parent, id, table));
          Catalog catalog = workspace.catalog();
          return Rex.not(
              Rex.and(
                  List.of(
                      PartitionRules.holds(catalog, parent, columns),
                      PartitionRules.takes(catalog, parent, bound, columns))));
        },
        () ->
            SqlError.of(
                SqlState.CHECK_VIOLATION,
                "partition constraint of relation \"%s\" is violated by some row",
                table.name().name()));
    UnaryOperator<Table> conform = each -> conformed(each, parent);
    Table conformed = table;
    if (isStoredAlike(table, parent)) {
      workspace.editTree(table, conform);
    } else {
      conformed = Rewrites.rewrite(workspace, table, conform, Map.of());
    }
    Table partition =
        workspace.latest(conformed).edit().parent(new Table.Parent(parent.id(), bound)).build();
    workspace.put(partition);
    Indexes.building(workspace, partition, () -> Indexes.inherit(workspace, partition));
    return workspace.latest(partition);
  }

  private static boolean isStoredAlike(Table table, Table parent) {
    return table.distribution().equals(parent.distribution())
        && table.columns().stream()
            .allMatch(
                own -> isStoredAlike(own, requireNonNull(Lookup.findColumn(parent, own.name()))));
  }

  private static boolean isStoredAlike(Column own, Column theirs) {
    return own.id() == theirs.id() && Objects.equals(own.earlierValue(), theirs.earlierValue());
  }

  /// The table with the parent's ids of columns, and its distribution.
  private static Table conformed(Table table, Table parent) {
    var columns = new ArrayList<Column>();
    for (Column own : table.columns()) {
      Column theirs = requireNonNull(Lookup.findColumn(parent, own.name()));
      columns.add(
          Identities.sharing(
              theirs
                  .withNotNull(own.notNull())
                  .withDefault(own.defaultSql())
                  .withEncoding(own.encoding()),
              theirs));
    }
    Table conformed =
        Indexes.edited(
                table,
                index ->
                    new Index(
                        index.name(),
                        index.kind(),
                        index.hashed(),
                        Lookup.sameColumnIds(table, index.columnIds(), parent),
                        index.inherited()))
            .edit()
            .columns(columns)
            .lastColumnId(Math.max(table.lastColumnId(), parent.lastColumnId()))
            .distribution(parent.distribution())
            .sortKey(Lookup.sameColumnIds(table, table.sortKey(), parent))
            .partitioning(conformedPartitioning(table, parent))
            .build();
    conformed.allIndexes().forEach(index -> Indexes.checkEnforceable(conformed, index));
    return conformed;
  }

  private static Table.@Nullable Partitioning conformedPartitioning(Table table, Table parent) {
    Table.Partitioning own = table.partitioning();
    if (own == null) {
      return null;
    }
    return new Table.Partitioning(
        own.strategy(),
        Lookup.sameColumnId(table, own.columnId(), parent),
        own.lowerLevels().stream()
            .map(
                level ->
                    new Table.Level(
                        level.strategy(),
                        Lookup.sameColumnId(table, level.columnId(), parent),
                        level.templateSql()))
            .toList());
  }

  static void detach(Workspace workspace, Table parent, Name name) {
    Bounds.requirePartitioned(parent);
    Table partition = Lookup.table(workspace, name);
    if (partition.parent() == null || partition.parent().tableId() != parent.id()) {
      throw SqlError.of(
              SqlState.UNDEFINED_TABLE,
              "relation \"%s\" is not a partition of relation \"%s\"",
              name,
              parent.name().name())
          .at(name.at());
    }
    detach(workspace, partition);
  }

  /// The table keeps its indexes and constraints, but no longer counts with its parent's identity.
  static Table detach(Workspace workspace, Table partition) {
    workspace.lock(partition);
    workspace.put(
        Indexes.edited(partition, index -> index.withInherited(false)).edit().parent(null).build());
    workspace.editTree(
        partition,
        each ->
            each.edit().columns(each.columns().stream().map(Identities::without).toList()).build());
    return workspace.latest(partition);
  }
}
