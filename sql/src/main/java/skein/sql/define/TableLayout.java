package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import skein.core.catalog.Catalog;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.catalog.TableEdit;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.TableClause;

/// How a table's rows are spread, ordered and stored, as its clauses say.
final class TableLayout {

  private TableLayout() {}

  /// Puts a new table into the workspace, laid out by its clauses.
  static Table apply(Workspace workspace, Table table, List<TableClause> clauses) {
    var seen = new HashSet<Class<?>>();
    Name method = null;
    List<Option> options = List.of();
    TableEdit edit = table.edit();
    for (TableClause clause : clauses) {
      try {
        if (!seen.add(clause.getClass())) {
          throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant clauses");
        }
        switch (clause) {
          case TableClause.DistributedBy by -> edit.distribution(distribution(table, by));
          case TableClause.PartitionBy by -> edit.partitioning(partitioning(table, by));
          case TableClause.SortedBy by -> edit.sortKey(Lookup.columnIds(table, by.columns()));
          case TableClause.StorageOptions with -> options = with.options();
          case TableClause.AccessMethod using -> method = using.name();
          case TableClause.InTablespace in ->
              checkTablespace(in.name(), workspace.original().catalog());
          case TableClause.OnCommit on -> edit.onCommit(onCommit(table, on));
        }
      } catch (SqlError error) {
        throw error.at(clause.at());
      }
    }
    Table laidOut = StorageOptions.apply(edit.build(), method, options);
    // A sequence of one of its columns may have been given the name.
    NewRelations.requireFree(workspace, laidOut.name());
    workspace.put(laidOut);
    return laidOut;
  }

  static Distribution distribution(Table table, TableClause.DistributedBy by) {
    Distribution chosen;
    if (by.columns().isEmpty()) {
      chosen = by.isReplicated() ? new Distribution.Replicated() : new Distribution.Randomly();
    } else {
      chosen = new Distribution.Hashed(Lookup.columnIds(table, by.columns()));
    }
    if (table.parent() != null && !chosen.equals(table.distribution())) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "a partition must be distributed as its parent is");
    }
    return chosen;
  }

  private static Table.Partitioning partitioning(Table table, TableClause.PartitionBy by) {
    List<Table.Level> levels =
        by.levels().stream()
            .map(
                level ->
                    new Table.Level(
                        strategy(level.strategy()),
                        Lookup.column(table, level.column()).id(),
                        level.templateSql()))
            .toList();
    return requireNonNull(ClassicPartitions.partitioning(levels));
  }

  private static Table.Strategy strategy(Name name) {
    return switch (name.last()) {
      case "range" -> Table.Strategy.RANGE;
      case "list" -> Table.Strategy.LIST;
      case "hash" -> Table.Strategy.HASH;
      default ->
          throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE, "unrecognized partitioning strategy \"%s\"", name);
    };
  }

  private static Table.OnCommit onCommit(Table table, TableClause.OnCommit clause) {
    if (!NewRelations.isTemporary(table)) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "ON COMMIT can only be used on temporary tables");
    }
    return clause.action();
  }

  private static void checkTablespace(Name tablespace, Catalog catalog) {
    if (Tablespaces.resolve(tablespace, catalog) != null) {
      throw SqlError.unsupported("creating a table in a cold tablespace")
          .hint("Load the table, and then move it with ALTER TABLE ... SET TABLESPACE.");
    }
  }
}
