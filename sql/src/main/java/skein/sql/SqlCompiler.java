package skein.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.sql.bind.Binder;
import skein.sql.bind.BoundProgram;
import skein.sql.bind.Placeholders;
import skein.sql.command.Command;
import skein.sql.command.Description;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.command.Parameter;
import skein.sql.hint.Hints;
import skein.sql.optimizer.Optimizer;
import skein.sql.parser.SqlText;

/// Turns SQL text into commands. Every method reports bad input as a [SqlError].
public final class SqlCompiler {
  /// The name of the [skein.core.plan.PlanNode.Supplied] through which a plan reads an upload.
  public static final QualifiedName UPLOAD = new QualifiedName("skein", "upload");

  private SqlCompiler() {}

  /// Parses one statement, which may end in a semicolon. [PlanCache#parse] is for those that recur.
  public static ParsedStatement parse(String sql) {
    return new ParsedStatement(SqlText.statement(sql));
  }

  /// Parses any number of statements that semicolons separate.
  public static List<ParsedStatement> parseScript(String sql) {
    return SqlText.script(sql).stream().map(ParsedStatement::new).toList();
  }

  /// Finds a statement's result columns and parameter types. The next [#compile] reuses this work
  /// if it can.
  public static Description describe(ParsedStatement statement, Environment environment) {
    PlanCache.Entry cached = statement.parameterCount() == 0 ? statement.cached() : null;
    Description known = cached == null ? null : cached.description(environment);
    if (known != null) {
      return known;
    }
    var placeholders = Placeholders.unbound(statement.parameterCount());
    BoundStatement bound = new StatementBinder(environment, placeholders).bind(statement.syntax());
    if (statement.parameterCount() == 0) {
      statement.keep(bound, environment);
    }
    List<SqlType> types = placeholders.types();
    return new Description(bound.fields(), types, warnings(statement, bound, environment));
  }

  /// Only a plan tells whether its hints apply, and a plan needs the values of its parameters.
  private static List<String> warnings(
      ParsedStatement statement, BoundStatement bound, Environment environment) {
    Hints hints = Hints.of(statement.hints());
    if (hints.isEmpty()
        || statement.parameterCount() > 0
        || !(bound instanceof BoundStatement.Program)) {
      return List.of();
    }
    bound.compile(environment, hints);
    return hints.warnings();
  }

  public static Command compile(
      ParsedStatement statement, List<Parameter> parameters, Environment environment) {
    var placeholders = Placeholders.bound(statement.parameterCount(), parameters);
    PlanCache.Entry cached = statement.cached();
    Command command = cached == null ? null : cached.command(parameters, environment);
    if (command != null) {
      return command;
    }
    BoundStatement bound = statement.take(environment);
    if (bound == null) {
      bound = new StatementBinder(environment, placeholders).bind(statement.syntax());
    }
    return bound.compile(environment, Hints.of(statement.hints()));
  }

  /// Plans a one-row `INSERT … VALUES` for many sets of parameters at once. The plan reads them as
  /// the rows of [#UPLOAD].
  ///
  /// @return null if the statement is of another kind, and has to be compiled for each set
  public static Command.@Nullable Write compileBatch(
      ParsedStatement statement, List<SqlType> parameterTypes, Environment environment) {

    var placeholders = Placeholders.columns(statement.parameterCount(), parameterTypes);
    BoundProgram write =
        new Binder(environment, placeholders)
            .loads()
            .batch(statement.syntax(), new PlanNode.Supplied(UPLOAD, parameterTypes));
    return write == null ? null : plan(write, environment);
  }

  /// Plans the insert of a client's rows, which the plan reads from [#UPLOAD]. Fields are matched
  /// to columns by name, and the other columns get their defaults.
  ///
  /// @param table the table's name, alone or after its schema's
  public static Command.Write upload(
      List<String> table, List<Field> fields, Environment environment) {
    return plan(new Binder(environment).loads().upload(table, fields, UPLOAD), environment);
  }

  private static Command.Write plan(BoundProgram write, Environment environment) {
    return (Command.Write) write.compile(rows -> Optimizer.plan(rows, environment).plan());
  }
}
