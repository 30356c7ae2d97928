package skein.clients.connection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Receives the outcome of a statement: either [#updated], or [#begin], the rows and [#end].
public interface ResultSink {
  /// What a format has to know of a column's type.
  enum Kind {
    NUMBER,
    BOOLEAN,
    TEXT
  }

  record Heading(String name, Kind kind) {}

  /// The statement has no result, and wrote this many rows.
  default void updated(long rowCount) {}

  void begin(List<Heading> headings);

  void row(List<@Nullable String> cells);

  void end();
}
