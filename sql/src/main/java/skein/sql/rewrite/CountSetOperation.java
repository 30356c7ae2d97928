package skein.sql.rewrite;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.Generators;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;

/// Computes INTERSECT and EXCEPT by counting how often each row occurs on each side. With ALL, a
/// series then repeats the row.
///
/// ```
/// Filter left > 0 AND right > 0
///   Aggregate by all columns: count of each side
///     Union All, with each row tagged by its side
/// ```
final class CountSetOperation {
  private static final RexNode ZERO = Rex.constant(Datum.of(0), SqlType.BIGINT);
  private static final RexNode ONE = Rex.constant(Datum.of(1), SqlType.BIGINT);

  private CountSetOperation() {}

  static RelNode expand(SetOp operation) {
    int width = Relations.width(operation);
    RelNode counts = countSides(operation.getInput(0), operation.getInput(1));
    RexNode inLeft = Rex.input(counts, width);
    RexNode inRight = Rex.input(counts, width + 1);
    RelNode copies =
        operation.all
            ? Algebra.series(
                counts,
                Generators.of(new Generators.Range(SqlType.BIGINT)),
                List.of(ONE, inLeft, ONE),
                Set.of())
            : counts;
    RexNode copy = operation.all ? Rex.input(copies, width + 2) : ONE;
    Comparison kept =
        operation.kind == SqlKind.INTERSECT ? Comparison.LESS_OR_EQUAL : Comparison.GREATER;
    RexNode condition =
        Rex.and(
            List.of(
                Rex.compare(Comparison.GREATER, inLeft, ZERO), Rex.compare(kept, copy, inRight)));
    return Relations.select(LogicalFilter.create(copies, condition), IntStream.range(0, width));
  }

  private static RelNode countSides(RelNode left, RelNode right) {
    RexNode absent = Rex.constant(null, SqlType.BOOLEAN);
    RelNode tagged =
        Algebra.union(
            List.of(
                Relations.extend(left, List.of(Rex.TRUE, absent)),
                Relations.extend(right, List.of(absent, Rex.TRUE))),
            true);
    List<RexNode> columns = Rex.inputs(tagged);
    int width = Relations.width(left);
    List<Aggregation> counts =
        columns.subList(width, width + 2).stream()
            .map(tag -> new Aggregation(AggregateFunction.COUNT, tag, false, null))
            .toList();
    return Algebra.aggregate(tagged, columns.subList(0, width), counts, Set.of());
  }
}
