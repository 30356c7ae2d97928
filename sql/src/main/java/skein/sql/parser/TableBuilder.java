package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;
import skein.sql.syntax.TableClause;
import skein.sql.syntax.TableElement;
import skein.sql.syntax.TableShape;

/// Builds CREATE TABLE from its parse tree.
final class TableBuilder {
  private final QueryBuilder queries;
  private final ElementBuilder elements;
  private final PartitionBuilder partitions;

  TableBuilder(QueryBuilder queries) {
    this.queries = queries;
    this.elements = new ElementBuilder(queries.expressions());
    this.partitions = new PartitionBuilder(queries.expressions());
  }

  Definition build(SqlParser.CreateTableContext create) {
    TableShape shape = create.query() != null ? asQuery(create) : shape(create);

    return new Definition.CreateTable(
        Names.of(create.qualifiedName()),
        create.temporary() != null,
        create.ifNotExists() != null,
        shape,
        clauses(create.tableClause(), create.distribution()));
  }

  /// @param last the clause that may follow a query
  List<TableClause> clauses(
      List<SqlParser.TableClauseContext> written, SqlParser.@Nullable DistributionContext last) {
    return Stream.concat(
            written.stream().map(this::clause),
            Stream.ofNullable(last).map(TableBuilder::distribution))
        .toList();
  }

  private TableShape asQuery(SqlParser.CreateTableContext create) {
    var columns = new ArrayList<Name>();
    var shape = create.tableShape();
    if (shape != null) {
      if (shape.PARTITION() != null) {
        throw Tokens.syntaxError(create.AS().getSymbol());
      }
      for (var element : shape.tableElements().tableElement()) {
        var column = element.columnDefinition();
        if (column == null || column.getChildCount() > 1) {
          throw Tokens.syntaxError(create.AS().getSymbol());
        }
        columns.add(Names.of(column.identifier()));
      }
    }
    return new TableShape.AsQuery(columns, queries.build(create.query()), create.NO() == null);
  }

  private TableShape shape(SqlParser.CreateTableContext create) {
    var shape = create.tableShape();
    if (shape == null) {
      throw Tokens.syntaxError("CREATE TABLE needs columns, PARTITION OF or AS", create.getStop());
    }
    List<TableElement> listed = elements.all(shape.tableElements());
    return shape.PARTITION() == null
        ? new TableShape.Elements(listed)
        : new TableShape.PartitionOf(
            Names.of(shape.qualifiedName()), listed, partitions.bound(shape.partitionBound()));
  }

  private TableClause clause(SqlParser.TableClauseContext clause) {
    Position at = Tokens.at(clause);
    return switch (clause) {
      case SqlParser.DistributedByContext by -> distribution(by.distribution());
      case SqlParser.PartitionByContext by -> partitions.partitionBy(by);
      case SqlParser.SortedByContext by ->
          new TableClause.SortedBy(
              queries.sortItems(by.sortItem()).stream().map(TableBuilder::sortColumn).toList(), at);
      case SqlParser.StorageOptionsContext with ->
          new TableClause.StorageOptions(StatementBuilder.options(with.optionList()), at);
      case SqlParser.AccessMethodContext using ->
          new TableClause.AccessMethod(Names.of(using.identifier()), at);
      case SqlParser.InTablespaceContext in ->
          new TableClause.InTablespace(Names.of(in.identifier()), at);
      case SqlParser.OnCommitContext on -> new TableClause.OnCommit(onCommit(on), at);
      default -> throw Tokens.syntaxError(clause.getStart());
    };
  }

  private static Table.OnCommit onCommit(SqlParser.OnCommitContext on) {
    if (on.DROP() != null) {
      return Table.OnCommit.DROP;
    }
    return on.DELETE() != null ? Table.OnCommit.DELETE_ROWS : Table.OnCommit.PRESERVE_ROWS;
  }

  static TableClause.DistributedBy distribution(SqlParser.DistributionContext distribution) {
    return new TableClause.DistributedBy(
        Names.list(distribution.names()),
        distribution.REPLICATED() != null,
        Tokens.at(distribution));
  }

  private static Name sortColumn(Query.SortItem item) {
    if (item.isDescending() || item.nullsFirst()) {
      throw SqlError.unsupported("DESC or NULLS FIRST in a table's sort key").at(item.key().at());
    }
    return column(item.key(), "a table's sort key");
  }

  /// For where PostgreSQL takes any expression, and Skein only a column.
  static Name column(Expression key, String role) {
    if (key instanceof Expression.ColumnName(Name column) && !column.isQualified()) {
      return column;
    }
    throw SqlError.unsupported("an expression as " + role).at(key.at());
  }
}
