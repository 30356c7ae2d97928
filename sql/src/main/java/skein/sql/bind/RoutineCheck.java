package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Routine;
import skein.core.error.SqlError.Position;
import skein.core.type.SqlType;
import skein.sql.algebra.Rex;
import skein.sql.command.Environment;
import skein.sql.syntax.Name;

/// The SQL of a function that is being defined, bound.
///
/// @param references what the definition depends on
/// @param rows those of the body, for arguments that are NULL, if it was bound
public record RoutineCheck(References references, @Nullable RelNode rows) {

  /// Fails if a default is wrong, or the body.
  ///
  /// @param environment has the function, so that a call of itself is seen as that
  /// @param checksQuoted whether to look at a body that is bound only when it is called
  public static RoutineCheck of(
      Routine routine, Environment environment, boolean checksQuoted, Position at) {
    var context = new Context(environment, Placeholders.unbound(0));
    var own = new Relations(environment);
    ExpressionBinder caller =
        context.over("FROM", Surroundings.of(own), Namespace.EMPTY, context.algebra.oneRow(), null);
    context.readsNoRows = true;
    var arguments = new ArrayList<RexNode>();
    for (Routine.Parameter parameter : routine.parameters()) {
      if (parameter.defaultSql() != null) {
        context.inlining.within(
            routine, at, () -> new RoutineCalls(context, caller).defaultOf(parameter, own));
      }
      arguments.add(Rex.constant(null, parameter.type()));
    }
    List<SqlType> types =
        routine.result() instanceof Routine.RowOf(QualifiedName name)
            ? Lists.transform(
                requireNonNull(own.find(new Name(List.of(name.schema(), name.name()), at)))
                    .columns(),
                Column::type)
            : Lists.transform(routine.resultValues(), Routine.Value::type);
    boolean isBound = routine.body() instanceof Routine.Bound;
    if (isBound || (checksQuoted && routine.body() instanceof Routine.Quoted)) {
      Relations names = isBound ? own : RoutineBody.lookup(routine, context);
      var call = new RoutineCalls.Call(routine, arguments);
      RelNode rows = new RoutineBody(context, call, caller, at, names).rows(types);
      return new RoutineCheck(own.references(), rows);
    }
    return new RoutineCheck(own.references(), null);
  }
}
