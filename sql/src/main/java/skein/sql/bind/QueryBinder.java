package skein.sql.bind;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Query;

/// Binds queries of every form.
final class QueryBinder {
  private final Context context;
  private final Surroundings surroundings;

  QueryBinder(Context context, Surroundings surroundings) {
    this.context = context;
    this.surroundings = surroundings;
  }

  BoundQuery bind(Query query) {
    return bind(query, RowLocks.NONE);
  }

  /// @param locks those of the enclosing query that apply to this one, which is in its FROM
  BoundQuery bind(Query query, RowLocks locks) {
    return draft(query, locks).finish(context.coercions);
  }

  Draft draft(Query query) {
    return draft(query, RowLocks.NONE);
  }

  private Draft draft(Query query, RowLocks locks) {
    return switch (query) {
      case Query.With with ->
          new QueryBinder(context, WithClause.bind(with, context, surroundings))
              .draft(with.body(), locks);
      case Query.Select select -> select(select, List.of(), locks).bind(0, null, false);
      case Query.Ordered ordered -> ordered(ordered, locks);
      case Query.Values values -> values(values.rows());
      case Query.SetOperation operation -> {
        locks.refuseWith("UNION/INTERSECT/EXCEPT");
        yield setOperation(operation);
      }
      case Modification write ->
          throw SqlError.of(
                  SqlState.FEATURE_NOT_SUPPORTED,
                  "WITH clause containing a data-modifying statement must be at the top level")
              .at(write.target().table().at());
    };
  }

  private SelectBinder select(Query.Select select, List<Query.SortItem> order, RowLocks locks) {
    Source from =
        new FromBinder(context, surroundings, locks, WholeRow.mayOccurIn(select))
            .bind(select.from(), select.at());
    locks.checkNamesExist(from.names());
    return new SelectBinder(context, surroundings, select, from, order, locks);
  }

  private Draft ordered(Query.Ordered ordered, RowLocks inherited) {
    RowLocks locks = inherited.and(ordered.locks());
    SelectBinder binder;
    if (ordered.body() instanceof Query.Select select) {
      binder = select(select, ordered.order(), locks);
    } else {
      if (ordered.body() instanceof Query.Values && !locks.isInherited()) {
        locks.refuseFor("VALUES");
      }
      // Any other query is ordered by its result, as if that were a table.
      Position at = ordered.at();
      var all = Query.Select.of(new Query.Star(null, at), List.of(), at);
      Source result = FromBinder.unnamed(bind(ordered.body(), locks.inherited()));
      binder = new SelectBinder(context, surroundings, all, result, ordered.order(), locks);
    }
    if (ordered.keepsTies() && ordered.order().isEmpty()) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause")
          .at(ordered.at());
    }
    return new RowCounts(context, surroundings, ordered).apply(binder, locks);
  }

  private Draft values(List<List<Expression>> written) {
    ExpressionBinder binder = context.alone("VALUES", surroundings);
    Position at = written.getFirst().getFirst().at();
    SelectList.checkWidth(written.getFirst().size(), at);
    List<List<RexNode>> rows =
        unifyColumns(written.stream().map(binder::bindAll).toList(), "VALUES");
    List<SqlType> types = rows.getFirst().stream().map(Rex::type).toList();
    List<String> names =
        IntStream.rangeClosed(1, types.size()).mapToObj(number -> "column" + number).toList();
    return Draft.of(context.algebra.values(types, rows), names, at);
  }

  private Draft setOperation(Query.SetOperation operation) {
    String name = operation.operator().name();
    List<Draft> drafts = operation.inputs().stream().map(this::draft).toList();
    List<String> names = drafts.getFirst().names();
    if (drafts.stream().anyMatch(draft -> draft.names().size() != names.size())) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR, "each %s query must have the same number of columns", name)
          .at(operation.at());
    }
    if (names.isEmpty()) {
      throw SqlError.unsupported(name + " of queries without columns").at(operation.at());
    }
    List<List<RexNode>> columns = unifyColumns(Lists.transform(drafts, Draft::outputs), name);
    var inputs = new ArrayList<RelNode>();
    drafts.forEach(draft -> inputs.add(draft.project(columns.get(inputs.size()))));
    boolean all = operation.isAll();
    RelNode rows =
        switch (operation.operator()) {
          case UNION -> Algebra.union(inputs, all);
          case INTERSECT ->
              inputs.stream()
                  .reduce((left, right) -> Algebra.intersect(left, right, all))
                  .orElseThrow();
          case EXCEPT ->
              inputs.stream()
                  .reduce((left, right) -> Algebra.except(left, right, all))
                  .orElseThrow();
        };
    return Draft.of(rows, names, operation.at());
  }

  /// Brings each column of `rows` to one type.
  private List<List<RexNode>> unifyColumns(List<List<Operand>> rows, String construct) {
    var unified = new ArrayList<List<RexNode>>(rows.size());
    int width = rows.getFirst().size();
    rows.forEach(_ -> unified.add(new ArrayList<>(width)));
    for (int index = 0; index < width; index++) {
      int position = index;
      List<RexNode> column =
          context.coercions.unify(Lists.transform(rows, row -> row.get(position)), construct);
      for (int row = 0; row < rows.size(); row++) {
        unified.get(row).add(column.get(row));
      }
    }
    return unified;
  }
}
