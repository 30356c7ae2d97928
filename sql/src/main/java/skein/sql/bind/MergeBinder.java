package skein.sql.bind;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;

/// Binds MERGE.
record MergeBinder(Context context, Surroundings surroundings, Destination destination) {
  /// The hidden column behind `merge_action()`. No name that can be written has a zero byte.
  static final String ACTION = "\0action";

  Written bind(Modification.Merge merge) {
    Source source =
        new FromBinder(context, surroundings, RowLocks.NONE)
            .bind(List.of(merge.source()), destination.at());
    // The source gets a last column that is NULL only in rows that the join made up.
    List<RexNode> marked = Rex.inputs(source.rows());
    marked.add(Rex.TRUE);
    int offset = marked.size();
    RelNode left = Algebra.project(source.rows(), marked, Set.of());
    Source target = destination.scan();
    Namespace targetNames = target.names().shift(offset);
    Namespace both = source.names().and(targetNames, destination.at());

    Stage pair = new Stage(context.algebra, left).followedBy(target.rows());
    RexNode on =
        new ExpressionBinder(context, new Scope("JOIN/ON", surroundings, both, pair, null))
            .wholeCondition(merge.on());
    JoinRelType type = joinType(merge);
    RelNode joined = Algebra.join(type, left, target.rows(), on, pair.variables());

    var branches = new Branches(context, surroundings, destination, joined, offset);
    if (!type.generatesNullsOnLeft()) {
      branches.matchedOn(on);
    }
    RexNode hasSource = Rex.isNotNull(Rex.input(joined, offset - 1));
    RexNode hasTarget = branches.hasTarget();
    for (Modification.When when : merge.whens()) {
      switch (when.match()) {
        case BOTH -> add(when, Rex.and(List.of(hasSource, hasTarget)), both, branches);
        case SOURCE_ONLY -> add(when, Rex.not(hasTarget), source.names(), branches);
        case TARGET_ONLY -> add(when, Rex.not(hasSource), targetNames, branches);
      }
    }
    Written written = branches.write("WHEN", PlanNode.Arbiters.NONE, false);

    List<RexNode> columns = Rex.inputs(written.rows());
    var action =
        new Namespace.Range(
            Namespace.UNNAMED,
            null,
            List.of(),
            List.of(new Namespace.Slot(ACTION, columns.size())));
    columns.add(branches.verb());
    Namespace names =
        source
            .names()
            .shift(destination.width())
            .and(written.names(), destination.at())
            .and(Namespace.of(action), destination.at());
    return new Written(
        Algebra.project(written.rows(), columns, Set.of()),
        names,
        written.before(),
        written.after());
  }

  private void add(Modification.When when, RexNode applies, Namespace names, Branches branches) {
    Expression condition = when.condition();
    switch (when.action()) {
      case Modification.ThenInsert(var filled, var values) ->
          branches.insert(
              applies, condition, names, binder -> destination.row(filled, values, binder));
      case Modification.ThenUpdate(var assignments) ->
          branches.update(applies, condition, names, assignments);
      case Modification.ThenDelete _ ->
          branches.add(Branches.Verb.DELETE, applies, condition, names);
      case Modification.ThenNothing _ ->
          branches.add(Branches.Verb.NOTHING, applies, condition, names);
    }
  }

  /// Rows without a partner are kept only if a clause acts on them.
  private static JoinRelType joinType(Modification.Merge merge) {
    Set<Modification.Match> acting =
        merge.whens().stream()
            .filter(when -> !(when.action() instanceof Modification.ThenNothing))
            .map(Modification.When::match)
            .collect(Collectors.toSet());
    if (acting.contains(Modification.Match.TARGET_ONLY)) {
      return acting.contains(Modification.Match.SOURCE_ONLY) ? JoinRelType.FULL : JoinRelType.RIGHT;
    }
    return acting.contains(Modification.Match.SOURCE_ONLY) ? JoinRelType.LEFT : JoinRelType.INNER;
  }
}
