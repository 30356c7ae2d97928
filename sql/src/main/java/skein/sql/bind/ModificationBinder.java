package skein.sql.bind;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Expression;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Query;

/// Binds INSERT, UPDATE, DELETE and MERGE, and their RETURNING clause.
///
/// An update deletes a row and stores its successor. The new row is computed in front of the old
/// one first, so that no subquery has to be joined to rows that are being written:
///
/// ```
/// Store <- Check <- Delete <- Project (new row, joined row) <- Filter <- target x FROM
/// ```
record ModificationBinder(Context context, Surroundings surroundings) {
  /// Without RETURNING, the result has a row for each row written, and no names.
  BoundQuery bind(Modification statement) {
    var destination = new Destination(context, surroundings, statement.target());
    Written written =
        switch (statement) {
          case Modification.Insert insert ->
              new InsertBinder(context, surroundings, destination).bind(insert);
          case Modification.Update update -> update(update, destination);
          case Modification.Delete delete -> delete(delete, destination);
          case Modification.Merge merge ->
              new MergeBinder(context, surroundings, destination).bind(merge);
        };
    context.effects.write(
        destination.table(), Ascii.toUpperCase(statement.getClass().getSimpleName()));
    return statement.returning().isEmpty()
        ? new BoundQuery(written.rows(), List.of())
        : returning(statement.returning(), written, destination);
  }

  private Written update(Modification.Update update, Destination destination) {
    Source found = find(destination, update.from(), update.where());
    var set = new SetClause(context, surroundings, destination, update.assignments());
    ExpressionBinder binder =
        context.over(
            "UPDATE",
            surroundings,
            found.names(),
            set.joinSubqueries(found.rows(), found.names()),
            null);
    RelNode paired = binder.stage().prepend(set.row(destination.columnsAt(0), binder));
    int width = destination.width();
    RelNode deleted = Writes.delete(paired, RowLocks.ids(destination.table(), width), false);
    Namespace others = found.names().withoutFirstTable().shift(width);
    return new Written(
        destination.store(deleted, null, PlanNode.Arbiters.NONE),
        destination.names().and(others, destination.at()),
        destination.columnsAt(width),
        destination.columnsAt(0));
  }

  private Written delete(Modification.Delete delete, Destination destination) {
    Source found = find(destination, delete.using(), delete.where());
    return new Written(
        Writes.delete(found.rows(), RowLocks.ids(destination.table(), 0), false),
        found.names(),
        destination.columnsAt(0),
        destination.nulls());
  }

  /// The target's rows, joined to `others`, that meet the condition.
  private Source find(Destination destination, List<FromItem> others, @Nullable Expression where) {
    Source found = destination.scan();
    if (!others.isEmpty()) {
      Source joined =
          new FromBinder(context, surroundings, RowLocks.NONE).bind(others, destination.at());
      found =
          new Source(
              Algebra.join(JoinRelType.INNER, found.rows(), joined.rows(), Rex.TRUE, Set.of()),
              found.names().and(joined.names().shift(found.width()), destination.at()));
    }
    if (where == null) {
      return found;
    }
    return new Source(
        context.over("WHERE", surroundings, found.names(), found.rows(), null).filter(where),
        found.names());
  }

  private BoundQuery returning(
      List<Query.SelectItem> items, Written written, Destination destination) {
    List<RexNode> columns = Rex.inputs(written.rows());
    Namespace names =
        written.names().withQualified(destination.namedAs("old").shift(columns.size()));
    columns.addAll(written.before());
    names = names.withQualified(destination.namedAs("new").shift(columns.size()));
    columns.addAll(written.after());

    ExpressionBinder binder =
        context.over(
            "RETURNING",
            surroundings,
            names,
            Algebra.project(written.rows(), columns, Set.of()),
            null);
    SelectList list = SelectList.of(items, binder.scope(), destination.at());
    List<RexNode> values =
        list.items().stream().map(item -> context.coercions.settle(item.bind(binder))).toList();
    Set<CorrelationId> variables = binder.stage().variables();
    RelNode rows = binder.stage().input();
    return new BoundQuery(
        Algebra.project(
            variables.isEmpty() ? rows : context.settled("written", rows), values, variables),
        list.names());
  }
}
