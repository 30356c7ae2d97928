package skein.sql.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Source;

/// Ways to rebuild Calcite's trees, which are never changed in place.
final class Relations {
  private Relations() {}

  static int width(RelNode relation) {
    return relation.getRowType().getFieldCount();
  }

  /// Whether it is the input of a SELECT without FROM.
  static boolean isOneRow(RelNode relation) {
    return relation instanceof Source source
        && width(source) == 0
        && source.origin() instanceof Source.Rows(var rows)
        && rows.size() == 1;
  }

  /// Whether the node itself, its inputs aside, calls a volatile function.
  static boolean isVolatile(RelNode relation) {
    return switch (relation) {
      case Filter filter -> !RexUtil.isDeterministic(filter.getCondition());
      case Join join -> !RexUtil.isDeterministic(join.getCondition());
      case Project project -> !project.getProjects().stream().allMatch(RexUtil::isDeterministic);
      default -> false;
    };
  }

  /// Moves the plain conditions that read only `columns` into the first input of the filter's
  /// input.
  static RelNode pushIntoFirstInput(Filter filter, ImmutableBitSet columns) {
    var below = new ArrayList<RexNode>();
    var above = new ArrayList<RexNode>();
    for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
      boolean moves =
          RexUtil.SubQueryFinder.find(condition) == null
              && RexUtil.isDeterministic(condition)
              && columns.contains(RelOptUtil.InputFinder.bits(condition));
      (moves ? below : above).add(condition);
    }
    if (below.isEmpty()) {
      return filter;
    }
    RelNode passed = filter.getInput();
    var inputs = new ArrayList<>(passed.getInputs());
    inputs.set(0, Algebra.filter(inputs.getFirst(), Rex.and(below), Set.of()));
    RelNode narrowed = passed.copy(passed.getTraitSet(), inputs);
    return above.isEmpty()
        ? narrowed
        : Algebra.filter(narrowed, Rex.and(above), filter.getVariablesSet());
  }

  static RelNode mapInputs(RelNode relation, UnaryOperator<RelNode> rewrite) {
    var inputs = new ArrayList<RelNode>();
    boolean changed = false;
    for (RelNode input : relation.getInputs()) {
      inputs.add(rewrite.apply(input));
      changed |= !inputs.getLast().equals(input);
    }
    return changed ? relation.copy(relation.getTraitSet(), inputs) : relation;
  }

  /// The relation with only the given columns, in that order.
  static RelNode select(RelNode relation, IntStream columns) {
    return project(relation, columns.mapToObj(column -> Rex.input(relation, column)).toList());
  }

  static RelNode project(RelNode relation, List<RexNode> expressions) {
    return Algebra.project(relation, expressions, Set.of());
  }

  /// The relation's columns, followed by `expressions`.
  static RelNode extend(RelNode relation, List<RexNode> expressions) {
    List<RexNode> columns = Rex.inputs(relation);
    columns.addAll(expressions);
    return project(relation, columns);
  }

  static RexNode replaceInputs(RexNode expression, IntFunction<RexNode> replacement) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef input) {
            return replacement.apply(input.getIndex());
          }
        });
  }
}
