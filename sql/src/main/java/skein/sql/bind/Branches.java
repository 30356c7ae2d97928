package skein.sql.bind;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;

/// Writes each row of a join with the target by the first branch whose condition it meets. MERGE
/// and ON CONFLICT DO UPDATE both come to this:
///
/// ```
/// Store (unless deleting) <- Check <- Delete (matched rows) <- Filter (has a branch)
///   <- Project (new row by branch, joined row) <- Project (joined row, branch) <- join
/// ```
final class Branches {
  enum Verb {
    INSERT,
    UPDATE,
    DELETE,
    NOTHING
  }

  /// @param applies what a row must meet before `condition` is looked at; those of two branches are
  ///   the same or exclude each other
  /// @param names what the condition and the new row can refer to
  /// @param row makes the new row, if the branch stores one
  private record Branch(
      Verb verb,
      RexNode applies,
      @Nullable Expression condition,
      Namespace names,
      @Nullable Function<ExpressionBinder, List<RexNode>> row) {}

  private final Context context;
  private final Surroundings surroundings;
  private final Destination destination;
  private final int targetOffset;
  private final List<Branch> branches = new ArrayList<>();

  /// The values of the target's row.
  private final List<RexNode> old;

  private RelNode rows;

  /// The position, in the joined row, of the index of its branch.
  private int choice;

  /// @param joined has the target's scan from `targetOffset` on
  Branches(
      Context context,
      Surroundings surroundings,
      Destination destination,
      RelNode joined,
      int targetOffset) {
    this.context = context;
    this.surroundings = surroundings;
    this.destination = destination;
    this.rows = joined;
    this.targetOffset = targetOffset;
    this.old = new ArrayList<>(destination.columnsAt(targetOffset));
  }

  /// Declares that every row of the target was joined on `condition`. A key that is updated to
  /// itself or inserted is then the source's column either way, and the planner can see that rows
  /// stay on their segments.
  void matchedOn(RexNode condition) {
    for (RexNode part : RelOptUtil.conjunctions(condition)) {
      if (part.isA(SqlKind.EQUALS)) {
        List<RexNode> sides = ((RexCall) part).operands;
        preferSource(sides.getFirst(), sides.getLast());
        preferSource(sides.getLast(), sides.getFirst());
      }
    }
  }

  private void preferSource(RexNode target, RexNode source) {
    if (ValueOrder.isSpelledOneWay(Rex.type(target).kind())
        && source instanceof RexInputRef column
        && column.getIndex() < targetOffset) {
      int index = destination.columnsAt(targetOffset).indexOf(target);
      if (index >= 0 && Rex.type(source).equals(Rex.type(target))) {
        old.set(index, source);
      }
    }
  }

  /// Whether a joined row has a row of the target.
  RexNode hasTarget() {
    return Rex.isNotNull(Rex.input(rows, RowLocks.ids(destination.table(), targetOffset).rowId()));
  }

  void insert(
      RexNode applies,
      @Nullable Expression condition,
      Namespace names,
      Function<ExpressionBinder, List<RexNode>> row) {
    branches.add(new Branch(Verb.INSERT, applies, condition, names, row));
  }

  void update(
      RexNode applies,
      @Nullable Expression condition,
      Namespace names,
      List<Modification.Assignment> assignments) {
    var set = new SetClause(context, surroundings, destination, assignments);
    rows = set.joinSubqueries(rows, names);
    branches.add(
        new Branch(Verb.UPDATE, applies, condition, names, binder -> set.row(old, binder)));
  }

  /// A branch that deletes, or does nothing.
  void add(Verb verb, RexNode applies, @Nullable Expression condition, Namespace names) {
    branches.add(new Branch(verb, applies, condition, names, null));
  }

  /// Returns the rows that were written: the new row, or the old one if that was deleted, and then
  /// the joined row.
  ///
  /// @param clause names the place of the conditions in errors
  /// @param locksUnchanged whether a row of the target that no branch takes is locked
  Written write(String clause, PlanNode.Arbiters arbiters, boolean locksUnchanged) {
    choose(clause);
    int width = destination.width();
    Writes.Target ids = RowLocks.ids(destination.table(), width + targetOffset);
    RelNode paired = withNewRow();
    if (locksUnchanged) {
      var lock = new Writes.Lock(ids, PlanNode.Claim.Mode.EXCLUSIVE, PlanNode.Claim.Waiting.WAIT);
      paired = Writes.lock(paired, List.of(lock), List.of(), 0, null);
    }
    RelNode written =
        Algebra.filter(paired, takes(Verb.INSERT, Verb.UPDATE, Verb.DELETE), Set.of());
    if (has(Verb.UPDATE) || has(Verb.DELETE)) {
      written = Writes.delete(written, ids, true);
    }
    List<RexNode> after = destination.columnsAt(0);
    if (has(Verb.DELETE)) {
      RexNode stores = takes(Verb.INSERT, Verb.UPDATE);
      List<RexNode> columns = Rex.inputs(written);
      columns.add(stores);
      written =
          destination.store(
              Algebra.project(written, columns, Set.of()), columns.size() - 1, arbiters);
      after =
          Lists.transform(
              after,
              value -> Rex.caseWhen(List.of(stores, value, Rex.constant(null, Rex.type(value)))));
    } else {
      written = destination.store(written, null, arbiters);
    }
    return new Written(
        written, destination.names(), destination.columnsAt(width + targetOffset), after);
  }

  /// The name of what was done, as an expression over the written rows.
  RexNode verb() {
    List<Verb> verbs = List.of(Verb.INSERT, Verb.UPDATE, Verb.DELETE);
    return ExpressionBinder.firstTrue(
        verbs.subList(0, 2).stream().map(this::takes).toList(),
        verbs.stream().map(verb -> Rex.constant(Datum.of(verb.name()), SqlType.TEXT)).toList());
  }

  private void choose(String clause) {
    var stage = new Stage(context.algebra, rows);
    var tests = new ArrayList<RexNode>();
    var indexes = new ArrayList<RexNode>();
    for (Branch branch : branches) {
      RexNode test = branch.applies();
      if (branch.condition() != null) {
        // AND does not promise to look at its operands in order.
        RexNode condition = binder(clause, branch, stage).wholeCondition(branch.condition());
        test = Rex.caseWhen(List.of(test, condition, Rex.FALSE));
      }
      tests.add(test);
      indexes.add(index(indexes.size()));
    }
    indexes.add(index(branches.size()));
    List<RexNode> columns = Rex.inputs(stage.input());
    choice = columns.size();
    columns.add(ExpressionBinder.firstTrue(tests, indexes));
    rows = Algebra.project(stage.input(), columns, stage.variables());
  }

  private RelNode withNewRow() {
    var stage = new Stage(context.algebra, rows);
    var row = new ArrayList<>(old);
    List<List<RexNode>> arms =
        Stream.<List<RexNode>>generate(ArrayList::new).limit(row.size()).toList();
    for (int index = 0; index < branches.size(); index++) {
      Branch branch = branches.get(index);
      List<RexNode> values =
          branch.row() == null
              ? row
              : branch.row().apply(binder(branch.verb().name(), branch, stage));
      for (int column = 0; column < row.size(); column++) {
        if (!values.get(column).equals(row.get(column))) {
          arms.get(column).add(takes(index, 0));
          arms.get(column).add(values.get(column));
        }
      }
    }
    for (int column = 0; column < row.size(); column++) {
      List<RexNode> operands = arms.get(column);
      if (!operands.isEmpty()) {
        operands.add(row.get(column));
        row.set(column, Rex.caseWhen(operands));
      }
    }
    return stage.prepend(row);
  }

  private ExpressionBinder binder(String clause, Branch branch, Stage stage) {
    return new ExpressionBinder(
        context, new Scope(clause, surroundings, branch.names(), stage, null));
  }

  private boolean has(Verb verb) {
    return branches.stream().anyMatch(branch -> branch.verb() == verb);
  }

  /// Whether a row, with the new row in front, takes a branch with one of `verbs`.
  private RexNode takes(Verb... verbs) {
    return Rex.or(
        IntStream.range(0, branches.size())
            .filter(index -> List.of(verbs).contains(branches.get(index).verb()))
            .mapToObj(index -> takes(index, destination.width()))
            .toList());
  }

  /// @param offset where the joined row starts
  private RexNode takes(int index, int offset) {
    RexNode applies = branches.get(index).applies();
    boolean isPlain =
        branches.stream()
            .noneMatch(other -> other.applies().equals(applies) && other.condition() != null);
    return isPlain
        ? RexUtil.shift(applies, offset)
        : Rex.compare(
            Expr.Comparison.EQUAL, Rex.input(offset + choice, SqlType.INTEGER), index(index));
  }

  private static RexNode index(int branch) {
    return Rex.constant(Datum.of(branch), SqlType.INTEGER);
  }
}
