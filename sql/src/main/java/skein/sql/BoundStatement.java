package skein.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.plan.QueryPlan;
import skein.sql.algebra.Algebra;
import skein.sql.bind.BoundProgram;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.define.Tables;
import skein.sql.hint.Hints;
import skein.sql.optimizer.Optimizer;
import skein.sql.syntax.Definition;

/// A statement whose names and types are known. What is left to do depends on the environment of
/// its execution.
sealed interface BoundStatement {
  /// The columns of its result.
  default List<Field> fields() {
    return List.of();
  }

  Command compile(Environment environment, Hints hints);

  /// A statement that has no plan. It is checked only when it is compiled, because describing it
  /// tells nothing.
  record Action(Function<Environment, Command> command) implements BoundStatement {
    @Override
    public Command compile(Environment environment, Hints hints) {
      return command.apply(environment);
    }
  }

  /// An [Action] that returns a row.
  record Answering(List<Field> fields, Function<Environment, Command> command)
      implements BoundStatement {
    @Override
    public Command compile(Environment environment, Hints hints) {
      return command.apply(environment);
    }
  }

  /// A statement that EXPLAIN can show.
  sealed interface Plannable extends BoundStatement {
    /// @param planner plans the statement's algebra, if there is anything to run
    Command compile(Environment environment, Function<RelNode, QueryPlan> planner);

    @Override
    default Command compile(Environment environment, Hints hints) {
      return compile(environment, rows -> Optimizer.plan(rows, environment, hints).plan());
    }
  }

  /// A query or a write.
  record Program(BoundProgram program) implements Plannable {
    @Override
    public List<Field> fields() {
      return program.fields();
    }

    @Override
    public Command compile(Environment environment, Function<RelNode, QueryPlan> planner) {
      return program.compile(planner);
    }
  }

  record TableAs(Definition.CreateTable create, BoundProgram query, boolean withData)
      implements Plannable {
    @Override
    public Command compile(Environment environment, Function<RelNode, QueryPlan> planner) {
      Table table = Tables.define(create, query.fields(), environment);
      return table != null && withData
          ? new Command.CreateTableAs(
              table, query.planSteps(planner), planner.apply(Algebra.insert(query.rows(), table)))
          : Command.Define.of(Tables.change(table));
    }
  }

  record Explain(Plannable statement, boolean analyze) implements BoundStatement {
    @Override
    public List<Field> fields() {
      return Command.Explain.FIELDS;
    }

    @Override
    public Command compile(Environment environment, Hints hints) {
      var plans = new ArrayList<Optimizer.Result>();
      Command command =
          statement.compile(
              environment,
              rows -> {
                plans.add(Optimizer.plan(rows, environment, hints));
                return plans.getLast().plan();
              });
      if (command instanceof Command.Planned planned) {
        return new Command.Explain(
            planned, analyze, printer(planned.steps(), plans, hints.warnings()));
      }
      throw SqlError.unsupported("EXPLAIN of a CREATE TABLE AS that stores no rows");
    }

    /// The steps come first, as they run. Only the main plan is measured.
    private static Command.Explain.Printer printer(
        List<Command.Step> steps, List<Optimizer.Result> plans, List<String> warnings) {

      return metrics -> {
        var lines = new ArrayList<String>();
        for (int index = 0; index < steps.size(); index++) {
          QualifiedName name = steps.get(index).name();
          lines.add(name == null ? "CTE" : "CTE " + name.name());
          plans.get(index).printer().lines(List.of()).forEach(line -> lines.add("  " + line));
        }
        lines.addAll(plans.getLast().printer().lines(metrics));
        warnings.forEach(warning -> lines.add("Warning: " + warning));
        return lines;
      };
    }
  }
}
