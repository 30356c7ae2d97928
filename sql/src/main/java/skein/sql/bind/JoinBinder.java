package skein.sql.bind;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.bind.Namespace.Slot;
import skein.sql.syntax.Expression;
import skein.sql.syntax.FromItem.Cross;
import skein.sql.syntax.FromItem.Join;
import skein.sql.syntax.FromItem.Natural;
import skein.sql.syntax.FromItem.On;
import skein.sql.syntax.FromItem.Using;
import skein.sql.syntax.Name;

/// Binds one join whose two sides are bound.
final class JoinBinder {
  private final Context context;
  private final Surroundings surroundings;
  private final Join join;
  private final Source left;
  private final Stage leftRow;
  private final Source right;
  private final Namespace rightNames;
  private final Stage joinedRow;

  /// @param leftRow the left row as the right side saw it, if that is lateral
  JoinBinder(
      Context context,
      Surroundings surroundings,
      Join join,
      Source left,
      Stage leftRow,
      Source right) {
    this.context = context;
    this.surroundings = surroundings;
    this.join = join;
    this.left = left;
    this.leftRow = leftRow;
    this.right = right;
    this.rightNames = right.names().shift(leftRow.width());
    this.joinedRow = leftRow.followedBy(right.rows());
  }

  Source bind() {
    Join.Kind kind = join.kind();
    Namespace names =
        (kind == Join.Kind.RIGHT || kind == Join.Kind.FULL ? left.names().optional() : left.names())
            .and(
                kind == Join.Kind.LEFT || kind == Join.Kind.FULL
                    ? rightNames.optional()
                    : rightNames,
                join.at());
    return switch (join.condition()) {
      case Cross _ -> new Source(joined(Rex.TRUE), names);
      case On(Expression condition) -> {
        var scope = new Scope("JOIN/ON", surroundings, names, joinedRow, null);
        yield new Source(
            joined(new ExpressionBinder(context, scope).wholeCondition(condition)), names);
      }
      case Using(List<Name> columns) -> using(columns, names);
      case Natural _ -> using(commonNames(), names);
    };
  }

  private List<Name> commonNames() {
    Set<String> rightColumns =
        rightNames.columns().stream().map(Slot::name).collect(Collectors.toSet());
    return left.names().columns().stream()
        .map(Slot::name)
        .filter(rightColumns::contains)
        .map(name -> Name.of(name, join.at()))
        .toList();
  }

  /// Each pair of columns becomes one, and those come first.
  private Source using(List<Name> shared, Namespace names) {
    var equalities = new ArrayList<RexNode>();
    var merged = new ArrayList<Slot>();
    var computed = new ArrayList<RexNode>();
    var paired = new HashSet<Slot>();
    for (Name name : shared) {
      Slot leftSlot = slot(left.names(), name, "left");
      Slot rightSlot = slot(rightNames, name, "right");
      if (!paired.addAll(List.of(leftSlot, rightSlot))) {
        throw SqlError.of(
                SqlState.DUPLICATE_COLUMN,
                "column name \"%s\" appears more than once in USING clause",
                name)
            .at(name.at());
      }
      Operand leftValue = new Operand.Typed(joinedRow.column(leftSlot.index()), name.at());
      Operand rightValue = new Operand.Typed(joinedRow.column(rightSlot.index()), name.at());
      RexNode value = merge(context.coercions.unify(List.of(leftValue, rightValue), "JOIN/USING"));
      equalities.add(
          context.comparisons.compare(Comparison.EQUAL, leftValue, rightValue, name.at()));
      if (value instanceof RexInputRef column) {
        merged.add(new Slot(name.last(), column.getIndex()));
      } else {
        merged.add(new Slot(name.last(), joinedRow.width() + computed.size()));
        computed.add(value);
      }
    }
    names.columns().stream().filter(slot -> !paired.contains(slot)).forEach(merged::add);
    RelNode rows = joined(Rex.and(equalities));
    if (!computed.isEmpty()) {
      computed.addAll(0, Rex.inputs(rows));
      rows = Algebra.project(rows, computed, Set.of());
    }
    return new Source(rows, new Namespace(merged, names.tables(), names.locks()));
  }

  private Slot slot(Namespace side, Name name, String which) {
    Slot slot = Namespace.only(side.columns(), name);
    if (slot == null) {
      throw SqlError.of(
              SqlState.UNDEFINED_COLUMN,
              "column \"%s\" specified in USING clause does not exist in %s table",
              name,
              which)
          .at(name.at());
    }
    surroundings.relations().noteUse(slot);
    return slot;
  }

  private RexNode merge(List<RexNode> pair) {
    return switch (join.kind()) {
      case INNER ->
          pair.stream().filter(RexInputRef.class::isInstance).findFirst().orElse(pair.getFirst());
      case LEFT -> pair.getFirst();
      case RIGHT -> pair.getLast();
      case FULL -> Rex.coalesce(pair);
    };
  }

  private RelNode joined(RexNode condition) {
    JoinRelType type = JoinRelType.valueOf(join.kind().name());
    if (leftRow.variables().isEmpty()) {
      return Algebra.join(type, left.rows(), right.rows(), condition, joinedRow.variables());
    }
    CorrelationId variable = Iterables.getOnlyElement(leftRow.variables());
    return switch (join.kind()) {
      case INNER ->
          filtered(
              Algebra.lateral(type, left.rows(), right.rows(), variable),
              condition,
              joinedRow.variables());
      case LEFT -> Algebra.lateral(type, left.rows(), matches(condition), variable);
      case RIGHT, FULL ->
          throw SqlError.of(
                  SqlState.INVALID_COLUMN_REFERENCE,
                  "a LATERAL reference needs an INNER or LEFT join")
              .at(join.at());
    };
  }

  /// The lateral rows that meet the condition. Its subqueries need the whole joined row.
  private RelNode matches(RexNode condition) {
    if (joinedRow.variables().isEmpty()) {
      return filtered(right.rows(), seenFromRight(condition), Set.of());
    }
    var columns = new ArrayList<RexNode>();
    IntStream.range(0, leftRow.width()).mapToObj(leftRow::correlated).forEach(columns::add);
    columns.addAll(Rex.inputs(right.rows()));
    RelNode kept =
        filtered(
            Algebra.project(right.rows(), columns, Set.of()), condition, joinedRow.variables());
    return Draft.project(kept, Rex.inputs(kept).subList(leftRow.width(), columns.size()));
  }

  private static RelNode filtered(RelNode rows, RexNode condition, Set<CorrelationId> variables) {
    return condition.isAlwaysTrue() ? rows : Algebra.filter(rows, condition, variables);
  }

  private RexNode seenFromRight(RexNode condition) {
    return condition.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            int index = column.getIndex();
            return index < leftRow.width()
                ? leftRow.correlated(index)
                : Rex.input(right.rows(), index - leftRow.width());
          }
        });
  }
}
