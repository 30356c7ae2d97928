package skein.coordinator.statement;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import skein.core.catalog.QualifiedName;
import skein.engine.pipeline.BatchSink;
import skein.sql.command.Command;

/// Runs the queries of a WITH clause that come before a statement's own plan.
final class Steps {
  private Steps() {}

  /// @param main runs the statement's plan, during which the steps' rows are held
  static <T> T run(
      Scope scope, Command.Planned command, Function<Map<QualifiedName, HeldRows>, T> main) {
    var earlier = new HashMap<QualifiedName, HeldRows>();
    try {
      for (Command.Step step : command.steps()) {
        BatchSink rows = Output.DISCARD;
        if (step.name() != null) {
          rows = earlier.computeIfAbsent(step.name(), _ -> new HeldRows(scope.services().memory()));
        }
        if (command instanceof Command.Query) {
          scope.query(step.plan(), false, earlier, rows);
        } else {
          scope.run(step.plan(), false, earlier, rows);
        }
      }
      return main.apply(earlier);
    } finally {
      earlier.values().forEach(HeldRows::close);
    }
  }
}
