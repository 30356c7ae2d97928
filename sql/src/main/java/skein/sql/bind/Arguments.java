package skein.sql.bind;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Name;

/// What the parameters stand for in the body of a function that is being inlined: expressions of
/// the caller's scope.
final class Arguments {
  private final Context context;
  private final Routine routine;
  private final List<RexNode> values;
  private final BitSet used = new BitSet();

  /// Has what is volatile in the values computed beforehand, where the caller's clause allows that.
  Arguments(
      Context context,
      Routine routine,
      List<RexNode> values,
      ExpressionBinder caller,
      Position at) {
    this.context = context;
    this.routine = routine;
    values.forEach(value -> ExpressionBinder.checkRepeatable(value, at));
    this.values =
        values.stream()
            .map(value -> caller.stage().canAppend(value) ? caller.repeatable(value, at) : value)
            .toList();
  }

  /// The name of the slot for `$number`. No column can have it.
  static Name numbered(int number, Position at) {
    return Name.of("\0" + number, at);
  }

  /// A parameter is named alone, after the function's name, or by its number.
  Namespace names(String function) {
    var named = new ArrayList<Namespace.Slot>();
    var numbered = new ArrayList<Namespace.Slot>();
    for (int index = 0; index < values.size(); index++) {
      named.add(new Namespace.Slot(routine.parameters().get(index).name(), index));
      numbered.add(new Namespace.Slot("\0" + (index + 1), index));
    }
    return Namespace.of(new Namespace.Range(function, null, named, numbered));
  }

  int count() {
    return values.size();
  }

  /// @param isInSubquery whether it may be read for many rows
  RexNode use(int index, boolean isInSubquery, Position at) {
    RexNode value = values.get(index);
    if (!context.holdsVolatile(value)) {
      return value;
    }
    if (used.get(index) || isInSubquery) {
      throw SqlError.unsupported("here, a volatile argument that a function reads more than once")
          .at(at)
          .hint("Compute the argument in a subquery in FROM.");
    }
    used.set(index);
    // The body has to learn that it may not repeat the value.
    var copy = (RexCall) value;
    RexNode fresh = copy.clone(copy.type, copy.operands);
    context.markVolatile(fresh);
    return fresh;
  }

  /// Whether no argument is NULL.
  RexNode areAllPresent(boolean isInSubquery, UnaryOperator<RexNode> place, Position at) {
    return Rex.and(
        IntStream.range(0, values.size())
            .mapToObj(index -> Rex.isNotNull(place.apply(use(index, isInSubquery, at))))
            .toList());
  }
}
