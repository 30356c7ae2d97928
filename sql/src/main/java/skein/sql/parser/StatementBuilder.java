package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Option;
import skein.sql.syntax.Query;
import skein.sql.syntax.Statement;
import skein.sql.syntax.Statement.Analyze;
import skein.sql.syntax.Statement.Copy;
import skein.sql.syntax.Statement.Explain;
import skein.sql.syntax.Statement.Select;
import skein.sql.syntax.TableShape;

/// Builds statements from their parse trees.
final class StatementBuilder extends SqlBaseVisitor<Statement> {
  private final QueryBuilder queries = new QueryBuilder();

  Statement build(SqlParser.StatementContext statement) {
    return statement.accept(this);
  }

  @Override
  public Statement visitDataStatement(SqlParser.DataStatementContext tree) {
    SqlParser.IntoContext into = queries.takeInto(tree.data());
    Query query = queries.build(tree.data());
    if (into != null) {
      return new Statement.Define(
          new Definition.CreateTable(
              Names.of(into.qualifiedName()),
              into.temporary() != null,
              false,
              new TableShape.AsQuery(List.of(), query, true),
              List.of()));
    }
    return queries.hasChanges() ? new Statement.Change(query) : new Select(query);
  }

  @Override
  public Statement visitExplain(SqlParser.ExplainContext tree) {
    var options = new ArrayList<>(options(tree.optionList()));
    if (tree.analyze != null) {
      options.add(new Option("analyze", null, Tokens.at(tree.analyze)));
    }
    if (tree.verbose != null) {
      options.add(new Option("verbose", null, Tokens.at(tree.verbose)));
    }
    var explained = tree.statement();
    boolean hasPlan =
        explained instanceof SqlParser.DataStatementContext
            || (explained instanceof SqlParser.DefinitionStatementContext defining
                && defining.definition() instanceof SqlParser.CreateTableContext create
                && create.query() != null);
    if (!hasPlan) {
      throw Tokens.syntaxError(explained.getStart());
    }
    return new Explain(build(explained), options, Tokens.at(tree));
  }

  @Override
  public Statement visitCopy(SqlParser.CopyContext tree) {
    var source = tree.copySource();
    var options = new ArrayList<>(options(source.optionList()));
    for (var option : source.oldCopyOption()) {
      String name = option.name.getText();
      Position at = Tokens.at(option);
      options.add(
          name.equals("csv") || name.equals("binary")
              ? new Option("format", name, at)
              : new Option(
                  name, option.string() == null ? null : Literals.string(option.string()), at));
    }
    return new Copy(
        Names.of(tree.copySubject().qualifiedName()),
        Names.list(tree.copySubject().names()),
        Literals.string(source.string()),
        options,
        Tokens.at(source.string()));
  }

  @Override
  public Statement visitDefinitionStatement(SqlParser.DefinitionStatementContext tree) {
    return new Statement.Define(tree.definition().accept(new DefinitionBuilder(queries)));
  }

  @Override
  public Statement visitRoutineStatement(SqlParser.RoutineStatementContext tree) {
    return new Statement.Define(tree.routineDefinition().accept(new RoutineBuilder()));
  }

  @Override
  public Statement visitAnalyze(SqlParser.AnalyzeContext tree) {
    return new Analyze(targets(tree.analyzed()));
  }

  static List<Analyze.Target> targets(List<SqlParser.AnalyzedContext> targets) {
    return targets.stream()
        .map(
            target ->
                new Analyze.Target(Names.of(target.qualifiedName()), Names.list(target.names())))
        .toList();
  }

  @Override
  public Statement visitUtilityStatement(SqlParser.UtilityStatementContext tree) {
    return tree.utility().accept(new UtilityBuilder(queries.expressions()));
  }

  static List<Option> options(SqlParser.@Nullable OptionListContext list) {
    return list == null ? List.of() : list.option().stream().map(StatementBuilder::option).toList();
  }

  private static Option option(SqlParser.OptionContext option) {
    String name = option.label().stream().map(Names::text).collect(Collectors.joining("."));
    if (option.STAR() != null) {
      throw SqlError.unsupported("* as the value of an option").at(Tokens.at(option));
    }
    var value = option.optionValue();
    return new Option(
        name, value == null ? null : value(value), Names.list(option.names()), Tokens.at(option));
  }

  static String value(SqlParser.OptionValueContext value) {
    if (value.string() != null) {
      return Literals.string(value.string());
    }
    return value.identifier() != null ? Names.text(value) : value.getText();
  }
}
