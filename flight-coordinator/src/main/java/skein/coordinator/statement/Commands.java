package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.SliceMetrics;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.vector.Batch;
import skein.sql.SqlCompiler;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.command.Parameter;

/// Compiles a prepared statement with its parameters, and carries the command out.
final class Commands {
  static final BatchSink DISCARD = () -> _ -> true;

  private final Scope scope;
  private final Prepared statement;

  Commands(Scope scope, Prepared statement) {
    this.scope = scope;
    this.statement = statement;
  }

  /// Returns the number of rows written.
  long execute(List<Parameter> parameters, BatchSink result) {
    Command command = compile(parameters, scope.environment());
    checkResultType(command);
    switch (command) {
      case Command.Planned planned -> {
        return run(planned, false, result).rowsWritten();
      }
      case Command.Explain explain -> explain(explain, result);
      case Command.Define define ->
          Definitions.commit(
              scope, define.change(), latest -> compile(parameters, scope.environment(latest)));
      case Command.SetTablespace(var table, var tablespace) -> Tiers.move(scope, table, tablespace);
      case Command.Analyze(var leaves) -> scope.dispatcher().analyze(scope.snapshot(), leaves);
      case Command.Call call -> Procedures.call(scope, call);
      case Command.Configure(var change, _) ->
          scope.running().session().configure(change.apply(scope.environment().settings()));
      case Command.Control _,
          Command.Lock _,
          Command.Vacuum _,
          Command.Cluster _,
          Command.Checkpoint _ ->
          throw SqlError.unsupported("this statement");
    }
    return 0;
  }

  /// Executes an INSERT once for each row of `parameters`, all in one transaction. Returns the
  /// number of rows written.
  long executeBatch(ParameterRows parameters) {
    Environment environment = scope.environment();
    Command.Write all =
        SqlCompiler.compileBatch(statement.parsed(), parameters.types(), environment);
    try (var writes = new Writes(scope)) {
      if (all != null) {
        writes.run(all.plan(), false, BatchSource.of(List.of(parameters.rows())));
        return writes.commit();
      }
      for (int execution = 0; execution < parameters.count(); execution++) {
        if (!(compile(parameters.get(execution), environment) instanceof Command.Write write)) {
          throw SqlError.unsupported("a batch of parameters for anything but INSERT");
        }
        writes.run(write.plan(), false, null);
      }
      return writes.commit();
    }
  }

  private Command compile(List<Parameter> parameters, Environment environment) {
    Command command = SqlCompiler.compile(statement.parsed(), parameters, environment);
    scope.cancellation().check();
    return command;
  }

  /// The client has been sent the columns already, and cannot be told of others.
  private void checkResultType(Command command) {
    if (command instanceof Command.Query(List<Field> fields, _)
        && !fields.equals(statement.fields())) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "the columns of the statement's result have changed since it was prepared")
          .hint("Prepare the statement again.");
    }
  }

  private record Outcome(long rowsWritten, List<SliceMetrics> metrics) {}

  private Outcome run(Command.Planned command, boolean measured, BatchSink result) {
    if (command instanceof Command.Query) {
      return new Outcome(
          0, scope.dispatcher().run(scope.execution(command.plan(), measured, null), result));
    }
    try (var writes = new Writes(scope)) {
      List<SliceMetrics> metrics = writes.run(command.plan(), measured, null);
      long rowsWritten =
          command instanceof Command.CreateTableAs(Table table, _)
              ? writes.commitCreating(table)
              : writes.commit();
      return new Outcome(rowsWritten, metrics);
    }
  }

  private void explain(Command.Explain explain, BatchSink result) {
    var lines = new ArrayList<String>();
    if (explain.analyze()) {
      long startNanos = System.nanoTime();
      List<SliceMetrics> metrics = run(explain.statement(), true, DISCARD).metrics();
      double millis = (System.nanoTime() - startNanos) / 1e6;
      lines.addAll(explain.printer().lines(metrics));
      lines.add(String.format(Locale.ROOT, "Execution Time: %.3f ms", millis));
    } else {
      lines.addAll(explain.printer().lines(List.of()));
    }
    BatchSink.Writer writer = result.open();
    writer.accept(
        Batch.ofRows(
            List.of(SqlType.TEXT), lines.stream().map(line -> List.of(Datum.of(line))).toList()));
    writer.finish();
  }
}
