package skein.sql;

import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.text.ValueText;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.bind.Binder;
import skein.sql.bind.BoundQuery;
import skein.sql.bind.Placeholders;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.define.DefinitionCompiler;
import skein.sql.define.Tables;
import skein.sql.session.Setting;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.Statement;
import skein.sql.syntax.Statement.Analyze;
import skein.sql.syntax.Statement.Assign;
import skein.sql.syntax.Statement.Call;
import skein.sql.syntax.Statement.Copy;
import skein.sql.syntax.Statement.Explain;
import skein.sql.syntax.Statement.Insert;
import skein.sql.syntax.Statement.Reset;
import skein.sql.syntax.Statement.Select;
import skein.sql.syntax.Statement.Show;
import skein.sql.syntax.TableShape;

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
      case Select select -> rows(binder.query(select.query()));
      case Insert insert -> new BoundStatement.Write(binder.writes().insert(insert));
      case Copy copy -> new BoundStatement.Write(binder.writes().copy(copy));
      case Explain explain ->
          new BoundStatement.Explain(
              (BoundStatement.Plannable) bind(explain.statement()), analyzes(explain.options()));
      case Statement.Define(Definition.CreateTable create)
          when create.shape() instanceof TableShape.AsQuery shape ->
          new BoundStatement.TableAs(create, binder.query(shape.query()), shape.withData());
      case Statement.Define(Definition definition) ->
          new BoundStatement.Action(later -> DefinitionCompiler.compile(definition, later));
      case Analyze analyze -> new BoundStatement.Action(later -> Tables.analyze(analyze, later));
      case Call call -> call(call);
      case Assign assign ->
          configure(Setting.named(assign.setting()).set(settings, assign.values()));
      case Reset reset ->
          configure(
              reset.setting() == null
                  ? Settings.DEFAULT
                  : Setting.named(reset.setting()).reset(settings));
      case Show show ->
          rows(show.setting() == null ? showAll() : show(Setting.named(show.setting())));
    };
  }

  private static BoundStatement rows(BoundQuery query) {
    if (query.names().isEmpty()) {
      throw SqlError.unsupported("a result without columns");
    }
    return new BoundStatement.Rows(query.fields(), query.rows());
  }

  private static BoundStatement configure(Settings settings) {
    return new BoundStatement.Action(_ -> new Command.Configure(settings));
  }

  private BoundStatement call(Call call) {
    Name name = call.procedure();
    var procedure =
        new QualifiedName(name.isQualified() ? name.qualifier().toString() : "skein", name.last());
    List<Expr.Constant> arguments =
        call.arguments().stream().map(argument -> binder.constant(argument, "CALL")).toList();
    return new BoundStatement.Action(_ -> new Command.Call(procedure, arguments));
  }

  private BoundQuery show(Setting setting) {
    return textRows(List.of(setting.label()), List.of(List.of(setting.show(settings))));
  }

  private BoundQuery showAll() {
    return textRows(
        List.of("name", "setting"),
        Stream.of(Setting.values())
            .map(each -> List.of(each.label(), each.show(settings)))
            .toList());
  }

  private static BoundQuery textRows(List<String> names, List<List<String>> rows) {
    List<List<RexNode>> constants =
        rows.stream()
            .map(
                row ->
                    row.stream().map(text -> Rex.constant(Datum.of(text), SqlType.TEXT)).toList())
            .toList();
    return new BoundQuery(
        new Algebra().values(Collections.nCopies(names.size(), SqlType.TEXT), constants), names);
  }

  private static boolean analyzes(List<Option> options) {
    boolean analyze = false;
    for (Option option : options) {
      String name = option.name();
      String value = Objects.requireNonNullElse(option.value(), "true");
      try {
        if (name.equals("analyze") || name.equals("analyse")) {
          analyze = isOn(value);
        } else if (!name.equals("format") && !FIXED_EXPLAIN_OPTIONS.containsKey(name)) {
          throw SqlError.of(SqlState.SYNTAX_ERROR, "unrecognized EXPLAIN option \"%s\"", name);
        } else if (name.equals("format")
            ? !value.equalsIgnoreCase("text")
            : !Objects.equals(isOn(value), FIXED_EXPLAIN_OPTIONS.get(name))) {
          throw SqlError.unsupported("EXPLAIN (" + name + " " + value + ")");
        }
      } catch (SqlError error) {
        throw error.at(option.at());
      }
    }
    return analyze;
  }

  private static boolean isOn(String value) {
    return ValueText.parse(SqlType.BOOLEAN, value, ZoneOffset.UTC).asBoolean();
  }
}
