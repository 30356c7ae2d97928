package skein.coordinator.statement;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import skein.engine.pipeline.BatchSource;
import skein.sql.ParsedStatement;
import skein.sql.command.Command;
import skein.sql.command.Environment;

/// A statement with its parameters.
///
/// @param upload the client's rows, if the plan reads any
/// @param isRepeatable false if `upload` can be read only once
/// @param isOnlyOne whether the client's call has no other job, which it would have to commit with
record Job(
    ParsedStatement.Kind kind,
    Function<Environment, Command> compiler,
    Supplier<BatchSource> upload,
    boolean isRepeatable,
    boolean isOnlyOne) {

  static Job of(ParsedStatement.Kind kind, Function<Environment, Command> compiler) {
    return new Job(kind, compiler, () -> BatchSource.of(List.of()), true, false);
  }

  Job asOnlyOne() {
    return new Job(kind, compiler, upload, isRepeatable, true);
  }
}
