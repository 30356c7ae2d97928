package skein.sql.parser;

import com.google.common.base.Ascii;
import java.util.List;
import org.antlr.v4.runtime.Token;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Definition.Target;
import skein.sql.syntax.Name;
import skein.sql.syntax.TableClause;
import skein.sql.syntax.TableShape;

/// Builds CREATE, ALTER, TRUNCATE and DROP from their parse trees.
final class DefinitionBuilder extends SqlBaseVisitor<Definition> {
  private final QueryBuilder queries;

  DefinitionBuilder(QueryBuilder queries) {
    this.queries = queries;
  }

  @Override
  public Definition visitCreateSchema(SqlParser.CreateSchemaContext tree) {
    if (tree.identifier() == null) {
      throw Tokens.syntaxError("CREATE SCHEMA needs a name", tree.getStop());
    }
    return new Definition.CreateSchema(Names.of(tree.identifier()), tree.ifNotExists() != null);
  }

  @Override
  public Definition visitRenameSchema(SqlParser.RenameSchemaContext tree) {
    return new Definition.RenameSchema(Names.of(tree.from), Names.of(tree.to));
  }

  @Override
  public Definition visitCreateTable(SqlParser.CreateTableContext tree) {
    return new TableBuilder(queries).build(tree);
  }

  @Override
  public Definition visitCreateView(SqlParser.CreateViewContext tree) {
    return new Definition.CreateView(
        Names.of(tree.qualifiedName()),
        tree.temporary() != null,
        tree.REPLACE() != null,
        Names.list(tree.names()),
        queries.build(tree.query()),
        Tokens.source(tree.query()));
  }

  @Override
  public Definition visitCreateMaterializedView(SqlParser.CreateMaterializedViewContext tree) {
    var shape =
        new TableShape.AsQuery(
            Names.list(tree.names()), queries.build(tree.query()), tree.NO() == null);
    List<TableClause> clauses =
        new TableBuilder(queries).clauses(tree.tableClause(), tree.distribution());
    return new Definition.CreateMaterializedView(
        new Definition.CreateTable(
            Names.of(tree.qualifiedName()), false, tree.ifNotExists() != null, shape, clauses),
        Tokens.source(tree.query()));
  }

  @Override
  public Definition visitRefresh(SqlParser.RefreshContext tree) {
    return new Definition.Refresh(
        Names.of(tree.qualifiedName()), tree.CONCURRENTLY() != null, tree.NO() == null);
  }

  /// An index only finds rows and never orders them, so the direction of a key makes no difference.
  @Override
  public Definition visitCreateIndex(SqlParser.CreateIndexContext tree) {
    List<Name> columns =
        tree.indexKey().stream()
            .map(
                key ->
                    TableBuilder.column(
                        queries.expressions().build(key.expression()), "an index key"))
            .toList();
    return new Definition.CreateIndex(
        tree.name == null ? null : Names.of(tree.name),
        tree.ifNotExists() != null,
        tree.UNIQUE() != null,
        new Target(Names.of(tree.qualifiedName()), tree.ONLY() != null),
        tree.method == null ? null : Names.of(tree.method),
        columns);
  }

  @Override
  public Definition visitCreateSequence(SqlParser.CreateSequenceContext tree) {
    return new Definition.CreateSequence(
        Names.of(tree.qualifiedName()),
        tree.temporary() != null,
        tree.ifNotExists() != null,
        ElementBuilder.sequenceOptions(tree.sequenceOption()));
  }

  @Override
  public Definition visitCreateTablespace(SqlParser.CreateTablespaceContext tree) {
    return new Definition.CreateTablespace(
        Names.of(tree.identifier()),
        Literals.string(tree.string()),
        StatementBuilder.options(tree.optionList()));
  }

  @Override
  public Definition visitDrop(SqlParser.DropContext tree) {
    return new Definition.Drop(
        kind(tree.kind),
        tree.qualifiedName().stream().map(Names::of).toList(),
        tree.ifExists() != null,
        AlterationBuilder.cascades(tree.dropBehavior()));
  }

  @Override
  public Definition visitAlter(SqlParser.AlterContext tree) {
    List<Alteration> alterations;
    if (!tree.alteration().isEmpty()) {
      alterations = tree.alteration().stream().map(new AlterationBuilder(queries)::visit).toList();
    } else if (tree.SEQUENCE() != null) {
      alterations =
          List.of(
              new Alteration.AlterSequence(ElementBuilder.sequenceOptions(tree.sequenceOption())));
    } else {
      throw Tokens.syntaxError(tree.sequenceOption(0).getStart());
    }
    return new Definition.Alter(
        kind(tree.kind),
        new Target(Names.of(tree.qualifiedName()), tree.ONLY() != null),
        tree.ifExists() != null,
        alterations);
  }

  @Override
  public Definition visitTruncate(SqlParser.TruncateContext tree) {
    return new Definition.Truncate(
        tree.truncated().stream()
            .map(table -> new Target(Names.of(table.qualifiedName()), table.ONLY() != null))
            .toList(),
        tree.RESTART() != null);
  }

  static Definition.Kind kind(Token word) {
    return word.getType() == SqlParser.MATERIALIZED
        ? Definition.Kind.MATERIALIZED_VIEW
        : Definition.Kind.valueOf(Ascii.toUpperCase(word.getText()));
  }
}
