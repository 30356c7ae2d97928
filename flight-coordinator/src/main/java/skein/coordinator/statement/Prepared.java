package skein.coordinator.statement;

import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.ParsedStatement;
import skein.sql.SqlCompiler;
import skein.sql.command.Command;
import skein.sql.command.Description;
import skein.sql.command.Field;
import skein.sql.command.Parameter;

/// A parsed statement, with what the client was told that it takes and returns.
///
/// @param sql may hold secrets
/// @param standsAlone whether it stays out of a transaction that [NamedTransactions] began
public record Prepared(
    String sql, ParsedStatement parsed, Description description, boolean standsAlone) {
  public List<Field> fields() {
    return description.fields();
  }

  public List<SqlType> parameterTypes() {
    return description.parameterTypes();
  }

  public boolean returnsRows() {
    return !fields().isEmpty();
  }

  /// Whether it may change or lock anything.
  public boolean writes() {
    return parsed.kind() == ParsedStatement.Kind.WRITE;
  }

  public boolean isQuery() {
    return returnsRows() && !writes();
  }

  Job job(List<Parameter> parameters) {
    return Job.of(
        parsed.kind(),
        environment -> checked(SqlCompiler.compile(parsed, parameters, environment)));
  }

  /// The client has been sent the columns already, and cannot be told of others.
  private Command checked(Command command) {
    List<Field> now =
        switch (command) {
          case Command.Query query -> query.fields();
          case Command.Write write -> write.fields();
          default -> fields();
        };
    if (!now.equals(fields())) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "the columns of the statement's result have changed since it was prepared")
          .hint("Prepare the statement again.");
    }
    return command;
  }

  @Override
  public String toString() {
    return parsed.displayText();
  }
}
