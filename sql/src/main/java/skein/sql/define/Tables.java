package skein.sql.define;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.command.CatalogChange;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.syntax.Definition;
import skein.sql.syntax.TableClause;
import skein.sql.syntax.TableElement;
import skein.sql.syntax.TableElement.ColumnDefinition;
import skein.sql.syntax.TableShape;

/// CREATE TABLE in its three forms, and ANALYZE.
public final class Tables {
  private Tables() {}

  /// The table of a CREATE TABLE AS, or null if IF NOT EXISTS applies.
  public static @Nullable Table define(
      Definition.CreateTable create, List<Field> queryFields, Environment environment) {
    Table table = create(new Workspace(environment), create, queryFields);
    if (table != null && table.partitioning() != null) {
      throw SqlError.unsupported("PARTITION BY in CREATE TABLE AS").at(create.name().at());
    }
    return table;
  }

  /// The change that creates what [#define] returned.
  public static CatalogChange change(@Nullable Table table) {
    return table == null
        ? CatalogChange.NONE
        : CatalogChange.putting(CatalogChange.Entries.of(table));
  }

  static @Nullable Table create(
      Workspace workspace, Definition.CreateTable create, List<Field> queryFields) {
    try {
      QualifiedName name =
          NewRelations.name(create.name(), create.isTemporary(), workspace.original());
      if (!NewRelations.isWanted(workspace, name, create.ifNotExists())) {
        return null;
      }
      Table table =
          switch (create.shape()) {
            case TableShape.Elements(var elements) ->
                withElements(workspace, name, elements, create.clauses());
            case TableShape.PartitionOf partition ->
                partition(workspace, name, partition, create.clauses());
            case TableShape.AsQuery query -> {
              Table plain =
                  plain(
                      workspace.newId(), name, NewRelations.columns(queryFields, query.columns()));
              yield TableLayout.apply(workspace, plain, create.clauses());
            }
          };
      for (TableClause.PartitionBy by :
          Iterables.filter(create.clauses(), TableClause.PartitionBy.class)) {
        ClassicPartitions.add(workspace, table, by.partitions());
      }
      return table;
    } catch (SqlError error) {
      throw error.at(create.name().at());
    }
  }

  private static Table plain(long id, QualifiedName name, List<Column> columns) {
    List<Integer> first = columns.stream().limit(1).map(Column::id).toList();
    var table =
        new Table(
            id,
            name,
            columns,
            new Distribution.Hashed(first),
            null,
            null,
            List.of(),
            Compression.LOW,
            null);
    NewRelations.checkColumns(table);
    return table;
  }

  private static Table withElements(
      Workspace workspace,
      QualifiedName name,
      List<TableElement> elements,
      List<TableClause> clauses) {
    var newColumns = new NewColumns(workspace, workspace.newId(), name);
    var columns = new ArrayList<Column>();
    var models = new ArrayList<Model>();
    for (TableElement element : elements) {
      int lastId = columns.isEmpty() ? 0 : columns.getLast().id();
      if (element instanceof ColumnDefinition definition) {
        columns.add(newColumns.define(definition, lastId + 1));
      } else if (element instanceof TableElement.Like like) {
        var model = new Model(workspace, like);
        models.add(model);
        columns.addAll(model.columns(newColumns, lastId));
      }
    }
    Table table = Encodings.apply(plain(newColumns.tableId(), name, columns), elements);
    for (Model model : models.reversed()) {
      table = model.layOut(table);
    }
    table = TableLayout.apply(workspace, distributedByKeys(table, elements), clauses);
    for (Model model : models) {
      model.copyConstraints(table);
    }
    return constrained(workspace, table, elements);
  }

  /// Without a clause, rows are spread by the columns that all unique keys share.
  private static Table distributedByKeys(Table table, List<TableElement> elements) {
    List<Integer> shared = null;
    for (var key : Iterables.filter(elements, TableElement.KeyConstraint.class)) {
      List<Integer> ids = Lookup.columnIds(table, key.columns());
      List<Integer> narrowed =
          shared == null ? ids : shared.stream().filter(ids::contains).toList();
      shared = narrowed.isEmpty() ? shared : narrowed;
    }
    return shared == null
        ? table
        : table.edit().distribution(new Distribution.Hashed(shared)).build();
  }

  private static Table partition(
      Workspace workspace,
      QualifiedName name,
      TableShape.PartitionOf partition,
      List<TableClause> clauses) {
    Table parent = Lookup.table(workspace, partition.parent());
    PartitionBound bound = new Bounds(workspace, parent).evaluate(partition.bound());
    Partitions.makeRoom(workspace, parent, Map.of(name.name(), bound));
    Table table =
        Encodings.apply(Partitions.like(workspace, parent, name, bound), partition.elements());
    for (TableElement element : partition.elements()) {
      if (element instanceof ColumnDefinition definition) {
        table = NewColumns.override(workspace, table, definition);
      } else if (element instanceof TableElement.Like like) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "a partition cannot be LIKE a table")
            .at(like.source().at());
      }
    }
    table = TableLayout.apply(workspace, table, clauses);
    Indexes.inherit(workspace, table);
    return constrained(workspace, table, partition.elements());
  }

  /// A key that repeats another and has no name of its own is left out, as in PostgreSQL.
  private static Table constrained(Workspace workspace, Table table, List<TableElement> elements) {
    var keyed = new HashSet<List<Integer>>();
    var keys = Lists.newArrayList(Iterables.filter(elements, TableElement.KeyConstraint.class));
    keys.sort(Comparator.comparing(key -> !key.isPrimary()));
    for (var key : keys) {
      if (keyed.add(Lookup.columnIds(table, key.columns()))
          || key.isPrimary()
          || key.name() != null) {
        Indexes.addKey(workspace, workspace.latest(table), key);
      }
    }
    for (var check : Iterables.filter(elements, TableElement.CheckConstraint.class)) {
      Checks.add(workspace, workspace.latest(table), check, true);
    }
    return workspace.latest(table);
  }
}
