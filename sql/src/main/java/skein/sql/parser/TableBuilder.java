package skein.sql.parser;

import java.util.ArrayList;
import skein.core.error.SqlError.Position;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.TableClause;
import skein.sql.syntax.TableClause.AccessMethod;
import skein.sql.syntax.TableClause.DistributedBy;
import skein.sql.syntax.TableClause.InTablespace;
import skein.sql.syntax.TableClause.PartitionBy;
import skein.sql.syntax.TableClause.SortedBy;
import skein.sql.syntax.TableClause.StorageOptions;
import skein.sql.syntax.TableShape;
import skein.sql.syntax.TableShape.AsQuery;
import skein.sql.syntax.TableShape.Bound;
import skein.sql.syntax.TableShape.ColumnDefault;
import skein.sql.syntax.TableShape.ColumnDefinition;
import skein.sql.syntax.TableShape.Columns;
import skein.sql.syntax.TableShape.DefaultBound;
import skein.sql.syntax.TableShape.ListBound;
import skein.sql.syntax.TableShape.PartitionOf;
import skein.sql.syntax.TableShape.RangeBound;

/// Builds CREATE TABLE from its parse tree.
final class TableBuilder {
  private final QueryBuilder queries;
  private final ExpressionBuilder expressions;

  TableBuilder(QueryBuilder queries) {
    this.queries = queries;
    this.expressions = queries.expressions();
  }

  Definition build(SqlParser.CreateTableContext create) {
    TableShape shape = create.query() != null ? asQuery(create) : shape(create);
    var clauses = new ArrayList<TableClause>();
    create.tableClause().forEach(clause -> clauses.add(clause(clause)));
    if (create.distribution() != null) {
      clauses.add(distribution(create.distribution()));
    }
    return new Definition.CreateTable(
        Names.of(create.qualifiedName()), create.ifNotExists() != null, shape, clauses);
  }

  private TableShape asQuery(SqlParser.CreateTableContext create) {
    var columns = new ArrayList<Name>();
    var shape = create.tableShape();
    if (shape != null) {
      if (shape.PARTITION() != null) {
        throw Tokens.syntaxError(create.AS().getSymbol());
      }
      for (var element : shape.tableElement()) {
        if (element.type() != null) {
          throw Tokens.syntaxError(create.AS().getSymbol());
        }
        columns.add(Names.of(element.identifier()));
      }
    }
    return new AsQuery(columns, queries.build(create.query()), create.NO() == null);
  }

  private TableShape shape(SqlParser.CreateTableContext create) {
    var shape = create.tableShape();
    if (shape == null) {
      throw Tokens.syntaxError("CREATE TABLE needs columns, PARTITION OF or AS", create.getStop());
    }
    if (shape.PARTITION() != null) {
      var bound = shape.partitionBound();
      return new PartitionOf(Names.of(shape.qualifiedName()), bound(bound), Tokens.at(bound));
    }
    return new Columns(shape.tableElement().stream().map(this::column).toList());
  }

  private ColumnDefinition column(SqlParser.TableElementContext element) {
    Name name = Names.of(element.identifier());
    if (element.type() == null) {
      throw Tokens.syntaxError("column \"" + name + "\" needs a type", element.getStart());
    }
    Boolean notNull = null;
    ColumnDefault defaultValue = null;
    for (var constraint : element.columnConstraint()) {
      if (constraint.COLLATE() != null) {
        Names.checkCollation(constraint.qualifiedName());
      } else if (constraint.DEFAULT() != null) {
        if (defaultValue != null) {
          throw Tokens.syntaxError(
              "multiple default values specified for column \"" + name + "\"",
              constraint.getStart());
        }
        var value = constraint.operand();
        defaultValue = new ColumnDefault(expressions.build(value), Tokens.source(value));
      } else {
        boolean declared = constraint.NOT() != null;
        if (notNull != null && notNull != declared) {
          throw Tokens.syntaxError(
              "conflicting NULL/NOT NULL declarations for column \"" + name + "\"",
              constraint.getStart());
        }
        notNull = declared;
      }
    }
    return new ColumnDefinition(
        name, Names.type(element.type()), notNull != null && notNull, defaultValue);
  }

  private Bound bound(SqlParser.PartitionBoundContext bound) {
    if (bound.DEFAULT() != null) {
      return new DefaultBound();
    }
    return bound.listed != null
        ? new ListBound(expressions.list(bound.listed))
        : new RangeBound(expressions.list(bound.from), expressions.list(bound.to));
  }

  private TableClause clause(SqlParser.TableClauseContext clause) {
    Position at = Tokens.at(clause);
    return switch (clause) {
      case SqlParser.DistributedByContext by -> distribution(by.distribution());
      case SqlParser.PartitionByContext by ->
          new PartitionBy(Names.of(by.identifier()), expressions.list(by.expressions()), at);
      case SqlParser.SortedByContext by -> new SortedBy(queries.sortItems(by.sortItem()), at);
      case SqlParser.StorageOptionsContext with ->
          new StorageOptions(StatementBuilder.options(with.optionList()), at);
      case SqlParser.AccessMethodContext using ->
          new AccessMethod(Names.text(using.identifier()), at);
      case SqlParser.InTablespaceContext in -> new InTablespace(Names.of(in.identifier()), at);
      default -> throw Tokens.syntaxError(clause.getStart());
    };
  }

  private static TableClause distribution(SqlParser.DistributionContext distribution) {
    return new DistributedBy(
        Names.list(distribution.names()),
        distribution.REPLICATED() != null,
        Tokens.at(distribution));
  }
}
