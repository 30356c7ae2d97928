package skein.sql;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.sql.bind.Binder;
import skein.sql.bind.Placeholders;
import skein.sql.command.Environment;
import skein.sql.define.DefinitionCompiler;
import skein.sql.session.Maintenance;
import skein.sql.settings.Switches;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Option;
import skein.sql.syntax.Query;
import skein.sql.syntax.Statement;
import skein.sql.syntax.Statement.Analyze;
import skein.sql.syntax.Statement.Copy;
import skein.sql.syntax.Statement.Explain;
import skein.sql.syntax.Statement.Select;
import skein.sql.syntax.TableShape;
import skein.sql.syntax.Utility;

/// Hands each kind of statement to the package that knows it.
final class StatementBinder {
  /// EXPLAIN's options that cannot be changed, with the values that describe what it does.
  private static final Map<String, Boolean> FIXED_EXPLAIN_OPTIONS =
      Map.of(
          "costs",
          true,
          "timing",
          true,
          "summary",
          true,
          "verbose",
          false,
          "settings",
          false,
          "buffers",
          false,
          "wal",
          false,
          "memory",
          false,
          "serialize",
          false,
          "generic_plan",
          false);

  private final Binder binder;
  private final Settings settings;

  StatementBinder(Environment environment, Placeholders placeholders) {
    this.binder = new Binder(environment, placeholders);
    this.settings = environment.settings();
  }

  BoundStatement bind(Statement statement) {
    return switch (statement) {
      case Select(Query.Select select) when SetConfig.isAllOf(select) ->
          SetConfig.bind(select, binder);
      case Select select -> new BoundStatement.Program(binder.program(select.query()));
      case Statement.Change change -> new BoundStatement.Program(binder.program(change.query()));
      case Copy copy -> new BoundStatement.Program(binder.loads().copy(copy));
      case Explain explain ->
          new BoundStatement.Explain(plannable(explain.statement()), analyzes(explain.options()));
      case Statement.Define(Definition.CreateTable create)
          when create.shape() instanceof TableShape.AsQuery shape ->
          new BoundStatement.TableAs(create, binder.program(shape.query()), shape.withData());
      case Statement.Define(Definition definition) ->
          new BoundStatement.Action(later -> DefinitionCompiler.compile(definition, later));
      case Analyze analyze ->
          new BoundStatement.Action(later -> Maintenance.analyze(analyze, later));
      case Utility utility -> new UtilityBinder(binder, settings).bind(utility);
    };
  }

  private BoundStatement.Plannable plannable(Statement statement) {
    if (bind(statement) instanceof BoundStatement.Plannable bound) {
      return bound;
    }
    throw SqlError.unsupported("EXPLAIN of set_config");
  }

  private static boolean analyzes(List<Option> options) {
    boolean analyze = false;
    for (Option option : options) {
      String name = option.name();
      String value = Objects.requireNonNullElse(option.value(), "true");
      if (name.equals("analyze") || name.equals("analyse")) {
        analyze = Switches.isOn(option);
      } else if (!name.equals("format") && !FIXED_EXPLAIN_OPTIONS.containsKey(name)) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "unrecognized EXPLAIN option \"%s\"", name)
            .at(option.at());
      } else if (name.equals("format")
          ? !value.equalsIgnoreCase("text")
          : !Objects.equals(Switches.isOn(option), FIXED_EXPLAIN_OPTIONS.get(name))) {
        throw SqlError.unsupported("EXPLAIN (" + name + " " + value + ")").at(option.at());
      }
    }
    return analyze;
  }
}
