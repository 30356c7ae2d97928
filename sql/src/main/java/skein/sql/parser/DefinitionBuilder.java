package skein.sql.parser;

import java.util.Locale;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Definition.CreateSchema;
import skein.sql.syntax.Definition.CreateTablespace;
import skein.sql.syntax.Definition.CreateView;
import skein.sql.syntax.Definition.Drop;
import skein.sql.syntax.Definition.SetTablespace;

/// Builds CREATE, ALTER and DROP from their parse trees.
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
    return new CreateSchema(Names.of(tree.identifier()), tree.ifNotExists() != null);
  }

  @Override
  public Definition visitCreateTable(SqlParser.CreateTableContext tree) {
    return new TableBuilder(queries).build(tree);
  }

  @Override
  public Definition visitCreateView(SqlParser.CreateViewContext tree) {
    return new CreateView(
        Names.of(tree.qualifiedName()),
        tree.REPLACE() != null,
        Names.list(tree.names()),
        queries.build(tree.query()),
        Tokens.source(tree.query()));
  }

  @Override
  public Definition visitCreateTablespace(SqlParser.CreateTablespaceContext tree) {
    return new CreateTablespace(
        Names.of(tree.identifier()),
        Literals.string(tree.string()),
        StatementBuilder.options(tree.optionList()));
  }

  @Override
  public Definition visitDrop(SqlParser.DropContext tree) {
    return new Drop(
        Drop.Kind.valueOf(tree.kind.getText().toUpperCase(Locale.ROOT)),
        tree.qualifiedName().stream().map(Names::of).toList(),
        tree.ifExists() != null,
        tree.CASCADE() != null);
  }

  @Override
  public Definition visitAlterTable(SqlParser.AlterTableContext tree) {
    return new SetTablespace(
        Names.of(tree.qualifiedName()),
        tree.ifExists() != null,
        Names.of(tree.alteration().identifier()));
  }
}
