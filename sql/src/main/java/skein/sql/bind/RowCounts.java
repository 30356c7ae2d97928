package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.RowCountFunctions;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.SortedInput;
import skein.sql.algebra.Window;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Query;

/// The OFFSET and LIMIT of a query. Either may be NULL, which is as good as none.
final class RowCounts {
  private static final RexNode NONE = Rex.constant(null, SqlType.BIGINT);

  private final Context context;
  private final Query.Ordered query;
  private final RexNode offset;
  private final RexNode limit;

  RowCounts(Context context, Surroundings surroundings, Query.Ordered query) {
    this.context = context;
    this.query = query;
    this.offset = bind(query.offset(), "OFFSET", surroundings);
    this.limit = bind(query.limit(), "LIMIT", surroundings);
  }

  private RexNode bind(@Nullable Expression count, String clause, Surroundings surroundings) {
    if (count == null) {
      return NONE;
    }
    Operand operand = context.alone(clause, surroundings).whole(count);
    return context.coercions.argument(operand, SqlType.BIGINT, clause);
  }

  Draft apply(SelectBinder select, RowLocks locks) {
    if (context.isSelfContained(offset) && context.isSelfContained(limit)) {
      Long skipped = value(offset, "OFFSET", RowCountFunctions::checkedOffset);
      Long returned = value(limit, "LIMIT", RowCountFunctions::checkedLimit);
      Draft rows = select.bind(skipped == null ? 0 : skipped, returned, query.keepsTies());
      boolean isFence = skipped != null && skipped == 0 && returned == null && locks.isEmpty();
      return isFence
          ? new Draft(Algebra.fence(rows.rows()), rows.names(), rows.outputs(), rows.locks())
          : rows;
    }
    if (!locks.isEmpty()) {
      throw SqlError.unsupported("locking rows under a computed LIMIT or OFFSET").at(query.at());
    }
    context.noteUnrepeatable();
    Draft all = select.bind(0, null, false);
    return new Draft(numbered(SortedInput.of(all.rows())), all.names(), all.outputs(), all.locks());
  }

  private @Nullable Long value(RexNode count, String clause, LongUnaryOperator check) {
    Datum value = context.evaluate(count, clause, query.at()).value();
    try {
      return value == null ? null : check.applyAsLong(value.asLong());
    } catch (SqlError negative) {
      throw negative.at(
          requireNonNull(clause.equals("LIMIT") ? query.limit() : query.offset()).at());
    }
  }

  /// Counts that are not known beforehand are compared with each row's number.
  private RelNode numbered(SortedInput input) {
    RelNode rows = input.rows();
    List<SortKey> order = input.order();
    WindowCall number = WindowCall.ranking(WindowCall.Kind.ROW_NUMBER);
    WindowCall rank = query.keepsTies() ? WindowCall.ranking(WindowCall.Kind.RANK) : number;
    RelNode ranked = new Window(rows, List.of(), order, List.of(number, rank));
    RelNode counts =
        Algebra.project(
            context.algebra.oneRow(),
            List.of(
                Rex.coalesce(List.of(call(RowCountFunctions.OFFSET, offset), Rex.bigint(0))),
                Rex.coalesce(
                    List.of(call(RowCountFunctions.LIMIT, limit), Rex.bigint(Long.MAX_VALUE)))),
            Set.of());
    RelNode both = Algebra.join(JoinRelType.INNER, ranked, counts, Rex.TRUE, Set.of());
    int width = rows.getRowType().getFieldCount();
    List<RexNode> added = Rex.inputs(both).subList(width, width + 4);
    RexNode rankAfterOffset = call("-(bigint,bigint)", added.get(1), added.get(2));
    RexNode kept =
        Rex.and(
            List.of(
                Rex.compare(Comparison.GREATER, added.get(0), added.get(2)),
                Rex.compare(Comparison.GREATER, added.get(3), Rex.bigint(0)),
                Rex.compare(Comparison.LESS_OR_EQUAL, rankAfterOffset, added.get(3))));
    RelNode cut = Algebra.project(Algebra.filter(both, kept, Set.of()), Rex.inputs(rows), Set.of());
    return Algebra.sort(cut, order, 0, null);
  }

  private static RexNode call(String function, RexNode... arguments) {
    return Rex.call(FunctionCatalog.overload(function), List.of(arguments), SqlType.BIGINT);
  }
}
