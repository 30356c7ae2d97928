package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.SortedInput;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Query;

/// Inlines one call of a SQL function. A body that is only an expression takes the place of the
/// call, and any other becomes a subquery.
final class RoutineBody {
  private final Context context;
  private final Routine routine;
  private final ExpressionBinder caller;
  private final Position at;
  private final Arguments arguments;
  private final Query query;
  private final Scope scope;

  RoutineBody(Context context, RoutineCalls.Call call, ExpressionBinder caller, Position at) {
    this(context, call, caller, at, lookup(call.routine(), context));
  }

  /// @param names looks up those of the body
  RoutineBody(
      Context context,
      RoutineCalls.Call call,
      ExpressionBinder caller,
      Position at,
      Relations names) {
    this.context = context;
    this.routine = call.routine();
    this.caller = caller;
    this.at = at;
    this.arguments = new Arguments(context, routine, call.arguments(), caller, at);
    this.query = StoredText.query(((Routine.Sql) routine.body()).sql());
    this.scope =
        caller
            .scope()
            .ofBody(
                names,
                arguments.names(
                    routine.body() instanceof Routine.Bound bound
                        ? bound.function()
                        : routine.name().name()),
                arguments);
  }

  static Relations lookup(Routine routine, Context context) {
    var session = new Relations(context.environment);
    if (routine.body() instanceof Routine.Quoted) {
      List<String> searchPath = context.inlining.searchPathIn(routine);
      return searchPath == null ? session : session.along(searchPath);
    }
    return session.within(routine.references());
  }

  /// The result of a function that returns one value: that of the query's first row, or NULL.
  RexNode value() {
    SqlType type = ((Routine.Value) routine.result()).type();
    return context.inlining.within(
        routine,
        at,
        () -> {
          Expression alone = onlyExpression();
          RexNode value;
          if (alone != null) {
            value = result(new ExpressionBinder(context, scope).bind(alone), type);
          } else {
            int volatileBefore = context.volatileCount();
            value = Rex.scalar(firstRow(converted(List.of(type))));
            if (context.volatileCount() > volatileBefore) {
              context.markVolatile(value);
            }
          }
          return isStrict()
              ? Rex.caseWhen(
                  List.of(
                      arguments.areAllPresent(false, UnaryOperator.identity(), at),
                      value,
                      Rex.constant(null, Rex.type(value))))
              : value;
        });
  }

  /// The rows of a call in FROM. The caller's stage must be one row.
  RelNode rows(List<SqlType> types) {
    RelNode rows = subquery(types);
    Stage stage = caller.stage();
    boolean needsPadding = !routine.returnsSet() && !isOneRow(rows);
    if (stage.variables().isEmpty() && !needsPadding) {
      return rows;
    }
    JoinRelType type = needsPadding ? JoinRelType.LEFT : JoinRelType.INNER;
    RelNode joined =
        stage.variables().isEmpty()
            ? Algebra.join(type, stage.input(), rows, Rex.TRUE, Set.of())
            : Algebra.lateral(
                type, stage.input(), rows, Iterables.getOnlyElement(stage.variables()));
    List<RexNode> columns = Rex.inputs(joined);
    return Algebra.project(joined, columns.subList(stage.width(), columns.size()), Set.of());
  }

  /// The rows of a function that has one column, as an array.
  RexNode array() {
    int volatileBefore = context.volatileCount();
    RexNode array = ArrayBinder.ofRows(subquery(List.of(routine.resultValues().getFirst().type())));
    context.noteUnrepeatable();
    if (context.volatileCount() > volatileBefore) {
      context.markVolatile(requireNonNull(RexUtil.SubQueryFinder.find(array)));
    }
    return array;
  }

  private RelNode subquery(List<SqlType> types) {
    return context.inlining.within(
        routine,
        at,
        () -> {
          RelNode all = converted(types);
          RelNode wanted = routine.returnsSet() ? all : firstRow(all);
          return isStrict()
              ? Algebra.filter(
                  wanted, arguments.areAllPresent(true, scope::seenFromSubquery, at), Set.of())
              : wanted;
        });
  }

  private boolean isStrict() {
    return routine.isStrict() && arguments.count() > 0;
  }

  private @Nullable Expression onlyExpression() {
    if (!(query instanceof Query.Select select
        && select.items().size() == 1
        && select.items().getFirst() instanceof Query.Output output
        && select.equals(Query.Select.of(output, List.of(), select.at())))) {
      return null;
    }
    var calls = new ArrayList<Expression.FunctionCall>();
    CallBinder.find(output.value(), GroupBinder::needsGroups, calls);
    WindowBinder.find(output.value(), calls);
    return calls.isEmpty() && !SetColumns.occurIn(output.value(), scope.relations())
        ? output.value()
        : null;
  }

  /// The query, with the types that the function returns.
  private RelNode converted(List<SqlType> types) {
    Draft draft = new QueryBinder(context, scope.inside()).draft(query);
    if (draft.outputs().size() != types.size()) {
      throw mismatch(
          "Its query has " + draft.outputs().size() + " columns instead of " + types.size() + ".");
    }
    return draft.project(
        Streams.zip(draft.outputs().stream(), types.stream(), this::result).toList());
  }

  private RexNode result(Operand value, SqlType type) {
    try {
      return converted(value, type, "RETURN", context.coercions);
    } catch (SqlError error) {
      throw error.state() == SqlState.DATATYPE_MISMATCH
          ? mismatch("It gives " + value.typeName() + " instead of " + type + ".")
          : error;
    }
  }

  /// Assigns a value to a type without modifiers. A numeric keeps its own scale.
  static RexNode converted(Operand value, SqlType type, String construct, Coercions coercions) {
    Operand typed = coercions.assume(value, type.kind());
    var _ = coercions.argument(typed, type, construct);
    return coercions.argument(typed, Coercions.typeAs(typed, type.kind()), construct);
  }

  private SqlError mismatch(String hint) {
    return SqlError.of(
            SqlState.INVALID_FUNCTION_DEFINITION,
            "return type mismatch in function %s",
            routine.signature())
        .hint("%s", hint);
  }

  private static RelNode firstRow(RelNode rows) {
    if (isOneRow(rows)) {
      return rows;
    }
    return switch (rows) {
      case Project project ->
          project.copy(project.getTraitSet(), List.of(firstRow(project.getInput())));
      case Sort sort when !sort.collation.getKeys().isEmpty() ->
          Algebra.sort(
              sort.getInput(),
              Algebra.order(sort),
              sort.offset == null ? 0 : RexLiteral.longValue(sort.offset),
              sort.fetch == null ? 1 : Math.min(1, RexLiteral.longValue(sort.fetch)));
      default -> SortedInput.cut(rows, 0, 1L);
    };
  }

  private static boolean isOneRow(RelNode rows) {
    return switch (rows) {
      case Project project -> isOneRow(project.getInput());
      case Aggregate aggregate -> aggregate.getGroupCount() == 0;
      case skein.sql.algebra.Source source ->
          source.origin() instanceof skein.sql.algebra.Source.Rows(var values)
              && values.size() == 1;
      default -> false;
    };
  }
}
