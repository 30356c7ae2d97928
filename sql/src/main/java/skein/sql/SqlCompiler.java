package skein.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.sql.command.Command;
import skein.sql.command.Description;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.command.Parameter;

/// Turns SQL text into commands. Every method reports bad input as a [SqlError].
@SuppressWarnings("DoNotCallSuggester")
public final class SqlCompiler {
  /// The name of the [skein.core.plan.PlanNode.Supplied] through which a plan reads an upload.
  public static final QualifiedName UPLOAD = new QualifiedName("skein", "upload");

  private SqlCompiler() {}

  /// Parses one statement, which may end in a semicolon.
  public static ParsedStatement parse(String sql) {
    return new ParsedStatement(sql);
  }

  /// Parses any number of statements that semicolons separate.
  public static List<ParsedStatement> parseScript(String sql) {
    return List.of(parse(sql));
  }

  /// Finds a statement's result columns and parameter types, without planning it. The next
  /// [#compile] reuses this work if it can.
  public static Description describe(ParsedStatement statement, Environment environment) {
    throw SqlError.unsupported("this statement");
  }

  public static Command compile(
      ParsedStatement statement, List<Parameter> parameters, Environment environment) {
    throw SqlError.unsupported("this statement");
  }

  /// Plans a one-row `INSERT … VALUES` for many sets of parameters at once. The plan reads them as
  /// the rows of [#UPLOAD].
  ///
  /// @return null if the statement is of another kind, and has to be compiled for each set
  public static Command.@Nullable Write compileBatch(
      ParsedStatement statement, List<SqlType> parameterTypes, Environment environment) {
    return null;
  }

  /// Plans the insert of a client's rows, which the plan reads from [#UPLOAD]. Fields are matched
  /// to columns by name, and the other columns get their defaults.
  ///
  /// @param table the table's name, alone or after its schema's
  public static Command.Write upload(
      List<String> table, List<Field> fields, Environment environment) {
    throw SqlError.unsupported("uploading");
  }
}
