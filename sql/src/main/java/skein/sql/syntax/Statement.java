package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// A whole statement.
public sealed interface Statement {
  record Select(Query query) implements Statement {}

  /// @param columns empty if none were listed
  /// @param source null for DEFAULT VALUES
  record Insert(Name table, List<Name> columns, @Nullable Query source) implements Statement {}

  record Copy(Name table, List<Name> columns, String path, List<Option> options, Position at)
      implements Statement {}

  record Explain(Statement statement, List<Option> options, Position at) implements Statement {}

  record Define(Definition definition) implements Statement {}

  /// @param targets empty for all tables
  record Analyze(List<Target> targets) implements Statement {
    public record Target(Name table, List<Name> columns) {}
  }

  record Call(Name procedure, List<Expression> arguments) implements Statement {}

  record Assign(Name setting, List<String> values) implements Statement {}

  /// RESET, or SET to DEFAULT.
  ///
  /// @param setting null for all
  record Reset(@Nullable Name setting) implements Statement {}

  /// @param setting null for all
  record Show(@Nullable Name setting) implements Statement {}
}
