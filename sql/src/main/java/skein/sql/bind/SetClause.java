package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;

/// Binds the SET clause of UPDATE, MERGE or ON CONFLICT: first [#joinSubqueries], then [#row].
final class SetClause {
  private final Context context;
  private final Surroundings surroundings;
  private final Destination destination;
  private final List<Modification.Assignment> assignments;

  /// Where the columns of each subquery start. The number of its rows follows them.
  private final IdentityHashMap<Modification.SetFromQuery, Integer> offsets =
      new IdentityHashMap<>();

  SetClause(
      Context context,
      Surroundings surroundings,
      Destination destination,
      List<Modification.Assignment> assignments) {
    this.context = context;
    this.surroundings = surroundings;
    this.destination = destination;
    this.assignments = assignments;
  }

  /// Appends to `input` the row of each subquery that fills several columns.
  RelNode joinSubqueries(RelNode input, Namespace names) {
    RelNode rows = input;
    for (var assignment : Iterables.filter(assignments, Modification.SetFromQuery.class)) {
      Scope scope = context.over("UPDATE", surroundings, names, rows, null).scope();
      BoundQuery query = new QueryBinder(context, scope.inside()).bind(assignment.query());
      if (query.names().size() != assignment.columns().size()) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR, "number of columns does not match number of values")
            .at(assignment.at());
      }
      RelNode summary = summary(query.rows());
      offsets.put(assignment, scope.stage().width());
      Set<CorrelationId> variables = scope.stage().variables();
      rows =
          variables.isEmpty()
              ? Algebra.join(JoinRelType.LEFT, rows, summary, Rex.TRUE, Set.of())
              : Algebra.lateral(
                  JoinRelType.LEFT, rows, summary, Iterables.getOnlyElement(variables));
    }
    return rows;
  }

  /// One row: the only row of `query`, or NULLs if it has none, and then the number of its rows.
  private static RelNode summary(RelNode query) {
    var aggregations = new ArrayList<Aggregation>();
    for (RexNode column : Rex.inputs(query)) {
      aggregations.add(new Aggregation(AggregateFunction.ANY_VALUE, column, false, null));
    }
    aggregations.add(new Aggregation(AggregateFunction.COUNT, null, false, null));
    return Algebra.aggregate(query, List.of(), aggregations, Set.of());
  }

  /// The row that replaces `old`.
  List<RexNode> row(List<RexNode> old, ExpressionBinder binder) {
    var row = new ArrayList<>(old);
    var assigned = new BitSet();
    var assignedInPart = new BitSet();
    for (Modification.Assignment assignment : assignments) {
      switch (assignment) {
        case Modification.SetColumn(Name name, Expression value) -> {
          int index = indexOf(name, value instanceof Expression.DefaultValue, assigned);
          row.set(index, destination.value(value, column(index), binder));
        }
        case Modification.SetElement element -> {
          int index = indexOf(element.column(), false, new BitSet());
          if (!assignedInPart.get(index)) {
            assignedInPart.set(indexOf(element.column(), false, assigned));
          }
          row.set(
              index,
              new ArrayBinder(context, binder).assign(row.get(index), column(index), element));
        }
        case Modification.SetFromQuery fromQuery -> {
          int position = requireNonNull(offsets.get(fromQuery));
          RexNode rowCount = binder.stage().column(position + fromQuery.columns().size());
          for (Name name : fromQuery.columns()) {
            int index = indexOf(name, false, assigned);
            var value =
                new Operand.Typed(
                    ifOnlyRow(binder.stage().column(position++), rowCount), name.at());
            row.set(index, context.coercions.assign(value, column(index)));
          }
        }
      }
    }
    return row;
  }

  private static RexNode ifOnlyRow(RexNode value, RexNode rowCount) {
    RexNode isOnly =
        Rex.call(
            FunctionCatalog.overload(FunctionCatalog.AT_MOST_ONE_ROW),
            List.of(rowCount),
            SqlType.BOOLEAN);
    return Rex.caseWhen(List.of(isOnly, value, Rex.constant(null, Rex.type(value))));
  }

  private Column column(int index) {
    return destination.table().columns().get(index);
  }

  private int indexOf(Name name, boolean getsDefault, BitSet assigned) {
    Table table = destination.table();
    if (name.isQualified()) {
      throw SqlError.of(
              SqlState.UNDEFINED_COLUMN,
              "column \"%s\" of relation \"%s\" does not exist",
              name.parts().getFirst(),
              table.name().name())
          .at(name.at())
          .hint("SET target columns cannot be qualified with the relation name.");
    }
    int index = Relations.columnIndex(table.columns(), name, table.name().name());
    if (assigned.get(index)) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "multiple assignments to same column \"%s\"", name)
          .at(name.at());
    }
    if (column(index).identity() == Column.Identity.ALWAYS && !getsDefault) {
      throw SqlError.of(
              SqlState.GENERATED_ALWAYS, "column \"%s\" can only be updated to DEFAULT", name)
          .at(name.at());
    }
    assigned.set(index);
    return index;
  }
}
