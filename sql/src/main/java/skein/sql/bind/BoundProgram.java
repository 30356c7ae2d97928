package skein.sql.bind;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.plan.QueryPlan;
import skein.sql.command.Command;
import skein.sql.command.Field;

/// A whole query or write as algebra. The components are those of [Command.Write].
public record BoundProgram(
    String verb,
    List<Table> written,
    List<Table> locked,
    List<Step> steps,
    List<Field> fields,
    RelNode rows) {
  /// @param name null if nothing reads the rows
  public record Step(@Nullable QualifiedName name, RelNode rows) {}

  /// One that only returns the rows of `query`.
  public static BoundProgram of(BoundQuery query) {
    return new Effects().program(query.fields(), query.rows());
  }

  public boolean onlyReads() {
    return written.isEmpty() && locked.isEmpty();
  }

  /// @param planner is called for each step in turn, and then for the main query
  public Command.Planned compile(Function<RelNode, QueryPlan> planner) {
    List<Command.Step> planned = planSteps(planner);
    QueryPlan plan = planner.apply(rows);
    return onlyReads()
        ? new Command.Query(planned, fields, plan)
        : new Command.Write(verb, written, locked, planned, fields, plan);
  }

  public List<Command.Step> planSteps(Function<RelNode, QueryPlan> planner) {
    return steps.stream()
        .map(step -> new Command.Step(step.name(), planner.apply(step.rows())))
        .toList();
  }
}
