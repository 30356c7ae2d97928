package skein.sql.syntax;

import java.util.List;
import skein.core.error.SqlError.Position;

/// A whole statement.
public sealed interface Statement
    permits Statement.Select,
        Statement.Change,
        Statement.Copy,
        Statement.Explain,
        Statement.Define,
        Statement.Analyze,
        Utility {
  record Select(Query query) implements Statement {}

  /// A write, or a query that writes or locks rows anywhere within it.
  record Change(Query query) implements Statement {}

  record Copy(Name table, List<Name> columns, String path, List<Option> options, Position at)
      implements Statement {}

  record Explain(Statement statement, List<Option> options, Position at) implements Statement {}

  record Define(Definition definition) implements Statement {}

  /// @param targets empty for all tables
  record Analyze(List<Target> targets) implements Statement {
    public record Target(Name table, List<Name> columns) {}
  }
}
