package skein.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.value.Bytes;
import skein.sql.bind.Placeholders;
import skein.sql.command.Command;
import skein.sql.command.Description;
import skein.sql.command.Environment;
import skein.sql.command.Parameter;
import skein.sql.hint.Hints;
import skein.sql.optimizer.Optimizer;
import skein.sql.parser.Shape;
import skein.sql.parser.SqlText;
import skein.sql.slice.PlanTemplate;
import skein.sql.slice.SlicedPlan;
import skein.sql.varying.Execution;
import skein.sql.varying.Recipe;
import skein.sql.varying.Trace;

/// A compiled statement, good for all executions that can follow its recipe.
///
/// @param command its plans hold stand-ins
/// @param templates for each of those plans
/// @param weight about a sixteenth of the bytes that it keeps alive
record CachedPlan(
    Recipe recipe,
    Description description,
    Command command,
    IdentityHashMap<QueryPlan, PlanTemplate> templates,
    int weight) {
  private static final int NOW = 0;
  private static final int FIRST_LITERAL = 1;

  /// More than the cache holds, and little enough to be summed.
  private static final int MAX_WEIGHT = 100_000_000;

  private static final int WEIGHT_OF_A_PLAN_NODE = 100;

  /// What a recipe starts from: the time, the literals and the parameters.
  static List<?> inputs(Shape shape, List<Parameter> parameters, Environment environment) {
    var inputs = new ArrayList<@Nullable Object>();
    inputs.add(environment.nowMicros());
    inputs.addAll(shape.literals());
    parameters.forEach(parameter -> inputs.add(parameter.value()));
    return inputs;
  }

  /// Null if the statement is refused, or is neither a query nor a write.
  static @Nullable CachedPlan compile(
      Shape shape, List<Parameter> parameters, Environment environment) {
    var trace = new Trace(shape.repeatsExpressions());
    Environment traced = environment.at(trace.input(NOW, environment.nowMicros()));
    int firstParameter = FIRST_LITERAL + shape.literals().size();
    var placeholders =
        Placeholders.bound(
            parameters.size(),
            parameters,
            (index, value) -> trace.input(firstParameter + index, value));
    var templates = new IdentityHashMap<QueryPlan, PlanTemplate>();
    try {
      SqlText.Parsed parsed = shape.parse(trace, FIRST_LITERAL);
      Hints hints = Hints.of(parsed.hints());
      BoundStatement bound = new StatementBinder(traced, placeholders).bind(parsed.statement());
      if (!(bound instanceof BoundStatement.Program program)) {
        return null;
      }
      Command command =
          program.compile(
              traced,
              rows -> {
                SlicedPlan sliced = Optimizer.planOpen(rows, traced, hints);
                templates.put(sliced.plan(), sliced.template());
                return sliced.plan();
              });
      int weight = weight(shape, parameters, templates.keySet());
      var description = new Description(bound.fields(), List.of(), hints.warnings());
      return new CachedPlan(trace.recipe(), description, command, templates, weight);
    } catch (SqlError _) {
      return null;
    }
  }

  /// Null if a plan no longer suits the estimates.
  @Nullable Command bind(Execution values, Environment environment) {
    var bound = new IdentityHashMap<QueryPlan, QueryPlan>(templates.size());
    for (Map.Entry<QueryPlan, PlanTemplate> template : templates.entrySet()) {
      QueryPlan plan = template.getValue().bind(values, environment);
      if (plan == null) {
        return null;
      }
      bound.put(template.getKey(), plan);
    }
    return withPlans(plan -> requireNonNull(bound.get(plan)));
  }

  private Command withPlans(UnaryOperator<QueryPlan> bound) {
    var planned = (Command.Planned) command;
    List<Command.Step> steps =
        planned.steps().stream()
            .map(step -> new Command.Step(step.name(), bound.apply(step.plan())))
            .toList();
    return switch (command) {
      case Command.Query(_, var columns, var plan) ->
          new Command.Query(steps, columns, bound.apply(plan));
      case Command.Write(var verb, var written, var locked, _, var columns, var plan) ->
          new Command.Write(verb, written, locked, steps, columns, bound.apply(plan));
      default -> throw new IllegalStateException("cannot bind " + command);
    };
  }

  private static int weight(Shape shape, List<Parameter> parameters, Set<QueryPlan> plans) {
    long weight = shape.sql().length() + 10L * shape.literals().size();
    for (Parameter parameter : parameters) {
      weight += parameter.value() instanceof Bytes bytes ? bytes.data().length / 8 : 0;
    }
    for (QueryPlan plan : plans) {
      for (Slice slice : plan.slices()) {
        weight += (long) WEIGHT_OF_A_PLAN_NODE * slice.root().preorder().size();
      }
    }
    return (int) Math.min(weight, MAX_WEIGHT);
  }
}
