package skein.sql.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Query;

/// Binds INSERT.
record InsertBinder(Context context, Surroundings surroundings, Destination destination) {
  Written bind(Modification.Insert insert) {
    RelNode proposed = proposed(insert.filled(), insert.source(), surroundings);
    if (insert.onConflict() != null) {
      return new ConflictBinder(context, surroundings, destination)
          .bind(proposed, insert.onConflict());
    }
    return new Written(
        destination.store(proposed, null, PlanNode.Arbiters.NONE),
        destination.names(),
        destination.nulls(),
        destination.columnsAt(0));
  }

  /// The rows to insert, with all columns of the table.
  private RelNode proposed(
      Modification.Filled filled, @Nullable Query source, Surroundings visible) {
    return switch (source) {
      case null ->
          Draft.project(
              context.algebra.oneRow(), destination.complete(Map.of(), filled.overriding()));
      case Query.With with ->
          proposed(filled, with.body(), WithClause.bind(with, context, visible));
      case Query.Values(List<List<Expression>> rows) ->
          values(filled, rows, context.alone("VALUES", visible));
      default -> {
        Draft draft = new QueryBinder(context, visible).draft(source);
        var given = new HashMap<Column, RexNode>();
        for (Column column : destination.filled(filled, draft.outputs().size())) {
          given.put(column, context.coercions.assign(draft.outputs().get(given.size()), column));
        }
        int volatileBefore = context.volatileCount();
        List<RexNode> row = destination.complete(given, filled.overriding());
        yield Draft.project(
            context.volatileCount() > volatileBefore
                ? VolatileOutputs.keepingOrder(draft.rows())
                : draft.rows(),
            row);
      }
    };
  }

  /// Each value is converted to its column's type by itself, not first to that of its neighbours. A
  /// column that is DEFAULT in every row counts as not listed.
  private RelNode values(
      Modification.Filled filled, List<List<Expression>> written, ExpressionBinder binder) {
    List<Column> columns = destination.filled(filled, written.getFirst().size());
    List<Integer> kept =
        IntStream.range(0, columns.size())
            .filter(
                index ->
                    !written.stream()
                        .allMatch(row -> row.get(index) instanceof Expression.DefaultValue))
            .boxed()
            .toList();
    var rows = new ArrayList<List<RexNode>>(written.size());
    for (List<Expression> row : written) {
      rows.add(
          kept.stream()
              .map(index -> destination.value(row.get(index), columns.get(index), binder))
              .toList());
    }
    RelNode values =
        context.algebra.values(
            kept.stream().map(index -> columns.get(index).type()).toList(), rows);
    var given = new HashMap<Column, RexNode>();
    kept.forEach(index -> given.put(columns.get(index), Rex.input(values, given.size())));
    return Draft.project(values, destination.complete(given, filled.overriding()));
  }
}
