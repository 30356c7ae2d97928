package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// A whole statement.
public sealed interface Statement
    permits Statement.Select,
        Statement.Insert,
        Statement.Copy,
        Statement.Explain,
        Statement.Define,
        Statement.Analyze,
        Utility {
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
}
