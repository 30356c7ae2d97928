package skein.sql.define;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Binder;
import skein.sql.bind.Relations;
import skein.sql.bind.TypeNames;
import skein.sql.command.CatalogChange;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.Statement;
import skein.sql.syntax.TableShape.AsQuery;
import skein.sql.syntax.TableShape.ColumnDefault;
import skein.sql.syntax.TableShape.ColumnDefinition;
import skein.sql.syntax.TableShape.Columns;
import skein.sql.syntax.TableShape.PartitionOf;

/// CREATE TABLE in its three forms, and ANALYZE.
public final class Tables {
  private Tables() {}

  /// The table that a statement defines, or null if IF NOT EXISTS applies.
  ///
  /// @param queryFields the result of the query after AS, if there is one
  public static @Nullable Table define(
      Definition.CreateTable create, List<Field> queryFields, Environment environment) {
    QualifiedName name = NewRelations.name(create.name(), environment);
    if (environment.catalog().relation(name) != null) {
      if (create.ifNotExists()) {
        return null;
      }
      throw NewRelations.duplicate(create.name());
    }
    TableLayout layout =
        switch (create.shape()) {
          case Columns(var definitions) ->
              new TableLayout(name, columns(definitions, create.name(), environment));
          case AsQuery query ->
              new TableLayout(
                  name, NewRelations.columns(queryFields, query.columns(), create.name().at()));
          case PartitionOf partition -> {
            Table parent = new Relations(environment).table(partition.parent());
            yield new TableLayout(name, parent, Partitions.bound(partition, parent, environment));
          }
        };
    layout.apply(create.clauses(), environment.catalog());
    Table table = layout.table(environment.newIds().getAsLong());
    if (table.columns().stream().map(Column::name).anyMatch(Column.SEGMENT_ID.name()::equals)) {
      throw SqlError.of(
              SqlState.DUPLICATE_COLUMN,
              "column name \"%s\" conflicts with a system column name",
              Column.SEGMENT_ID.name())
          .at(create.name().at());
    }
    if (create.shape() instanceof AsQuery && table.partitioning() != null) {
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

  private static List<Column> columns(
      List<ColumnDefinition> definitions, Name table, Environment environment) {
    var columns = new ArrayList<Column>();
    for (ColumnDefinition definition : definitions) {
      ColumnDefault initial = definition.defaultValue();
      var column =
          new Column(
              columns.size() + 1,
              definition.name().last(),
              TypeNames.resolve(definition.type()),
              definition.notNull(),
              initial == null ? null : initial.sql());
      if (initial != null) {
        new Binder(environment).checkDefault(initial.value(), column);
      }
      columns.add(column);
    }
    NewRelations.check(columns, table.at());
    return List.copyOf(columns);
  }

  /// Statistics are always gathered for all columns, which includes any that are listed.
  public static Command analyze(Statement.Analyze analyze, Environment environment) {
    Catalog catalog = environment.catalog();
    var relations = new Relations(environment);
    var tables = new ArrayList<Table>();
    for (Statement.Analyze.Target target : analyze.targets()) {
      Table table = relations.table(target.table());
      Relations.columns(table.columns(), target.columns(), table.name().name());
      tables.add(table);
    }
    if (tables.isEmpty()) {
      Iterables.addAll(tables, Iterables.filter(catalog.relations(), Table.class));
    }
    return new Command.Analyze(
        tables.stream().flatMap(table -> catalog.leaves(table).stream()).distinct().toList());
  }
}
