package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.Generators;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall.Bound;
import skein.core.plan.WindowCall.Exclusion;
import skein.core.plan.WindowCall.Frame;
import skein.core.type.SqlType;

/// Adds rows for the buckets that groups lack, reading the groups once. The groups that agree in
/// their other keys form a series. Each is repeated for the gap before it, and the last of a series
/// for the gap after it too.
///
/// ```
/// Project keys, bucket of the step, aggregates or NULL
///   Series of steps: the missing buckets, and then one for the group itself
///     Window by other keys, in the order of buckets: the previous bucket, whether one follows
///       groups
/// ```
///
/// @param bucket the position of the bucket among the keys, which are the first columns
/// @param firsts numbers of buckets, of which the greatest is the first to fill
/// @param lasts likewise, of which the least is the last
public record Gapfill(
    BucketScale scale, int keyCount, int bucket, List<RexNode> firsts, List<RexNode> lasts) {
  /// A column of the filled rows whose gaps get values.
  public sealed interface Filler {
    int value();
  }

  /// @param before the column for the rows that no group precedes
  public record Carried(int value, int before, boolean skipsNulls) implements Filler {}

  /// @param value of an integer or float type
  public record Interpolated(int value) implements Filler {}

  /// The columns of `groups`, and then the bucket once more, which is NULL in the added rows.
  public RelNode over(RelNode groups, Algebra algebra) {
    int width = groups.getRowType().getFieldCount();
    RelNode placed = withNeighbors(marked(groups, algebra));
    RexNode isGroup = Rex.isNotNull(Rex.input(placed, width));
    RexNode number = Rex.input(placed, width + 1);
    RexNode previous = Rex.input(placed, width + 2);
    RexNode isLast = Rex.compare(Comparison.EQUAL, Rex.input(placed, width + 3), Rex.bigint(0));
    RexNode first = bound(firsts, Comparison.GREATER);
    RexNode end = Rex.plus(bound(lasts, Comparison.LESS), 1);
    RexNode ownStep =
        Rex.caseWhen(
            List.of(isLast, end, Rex.isNull(number), first, extreme(Comparison.LESS, number, end)));
    RexNode firstStep = extreme(Comparison.GREATER, Rex.plus(previous, 1), first);
    List<RexNode> columns = Rex.inputs(placed);
    columns.addAll(List.of(firstStep, ownStep));
    RelNode ranged = Algebra.project(placed, columns, Set.of());
    RexNode own = Rex.inputs(ranged).getLast();
    RexNode from = extreme(Comparison.LESS, Rex.input(ranged, width + 4), own);
    RelNode steps =
        Algebra.series(
            ranged,
            Generators.of(new Generators.Range(Rex.type(from))),
            List.of(from, own, Rex.bigint(1)),
            Set.of());

    RexNode step = Rex.inputs(steps).getLast();
    RexNode isOwn = Rex.compare(Comparison.EQUAL, step, own);
    RexNode isGap =
        Rex.and(
            List.of(
                Rex.not(Rex.compare(Comparison.NOT_DISTINCT, step, number)), scale.exists(step)));
    RelNode rows = Algebra.filter(steps, Rex.caseWhen(List.of(isOwn, isGroup, isGap)), Set.of());
    List<RexNode> outputs = Rex.inputs(rows).subList(0, width);
    outputs.add(outputs.get(bucket));
    outputs.subList(keyCount, width + 1).replaceAll(value -> Rex.onlyIf(isOwn, value));
    outputs.set(bucket, Rex.caseWhen(List.of(isOwn, outputs.get(bucket), scale.start(step))));
    return Algebra.project(rows, outputs, Set.of());
  }

  /// Appends TRUE. Without other keys there is one series even if there are no groups, and a row of
  /// NULLs then stands for it.
  private RelNode marked(RelNode groups, Algebra algebra) {
    List<RexNode> columns = Rex.inputs(groups);
    columns.add(Rex.TRUE);
    RelNode marked = Algebra.project(groups, columns, Set.of());
    return keyCount > 1
        ? marked
        : Algebra.join(JoinRelType.LEFT, algebra.oneRow(), marked, Rex.TRUE, Set.of());
  }

  /// Appends the bucket's number, that of the previous group, and how many groups come next: 0 or
  /// 1.
  private RelNode withNeighbors(RelNode groups) {
    List<RexNode> columns = Rex.inputs(groups);
    columns.add(scale.number(columns.get(bucket)));
    RelNode numbered = Algebra.project(groups, columns, Set.of());
    var windows = new Windows(columns.size());
    var previous =
        new Aggregation(AggregateFunction.MAX, Rex.inputs(numbered).getLast(), false, null);
    var next = new Aggregation(AggregateFunction.COUNT, null, false, null);
    return windows.over(
        numbered,
        Set.of(),
        List.of(
            windows.add(series(), previous, frame(new Bound.Rows(-1), new Bound.Rows(-1))),
            windows.add(series(), next, frame(new Bound.Rows(1), new Bound.Rows(1)))));
  }

  /// Appends a column for each filler.
  ///
  /// @param rows those of [#over], perhaps with more columns
  /// @param groupBucket the last column of [#over]
  public RelNode fill(RelNode rows, int groupBucket, List<Filler> fillers) {
    List<RexNode> columns = Rex.inputs(rows);
    var windows = new Windows(columns.size());
    var found = new ArrayList<RexNode>();
    Function<RexNode, RexNode> place =
        value -> Rex.input(columns.size() + Algebra.column(found, value), Rex.type(value));
    var outputs = new ArrayList<>(columns);
    RexNode known = columns.get(groupBucket);
    for (Filler filler : fillers) {
      RexNode value = columns.get(filler.value());
      RexNode filled =
          switch (filler) {
            case Carried(_, int before, boolean skipsNulls) -> {
              RexNode key = skipsNulls ? Rex.onlyIf(Rex.isNotNull(value), known) : known;
              RexNode hasNone =
                  Rex.isNull(place.apply(nearest(windows, AggregateFunction.LAST, key, key)));
              yield Rex.caseWhen(
                  List.of(
                      hasNone,
                      columns.get(before),
                      place.apply(nearest(windows, AggregateFunction.LAST, value, key))));
            }
            case Interpolated _ -> {
              boolean isInteger = Rex.type(value).kind().isInteger();
              RexNode y = Rex.cast(value, isInteger ? SqlType.BIGINT : SqlType.DOUBLE);
              RexNode between =
                  Rex.call(
                      isInteger
                          ? "interpolate(any,any,bigint,any,bigint)"
                          : "interpolate(any,any,double,any,double)",
                      columns.get(bucket),
                      place.apply(nearest(windows, AggregateFunction.LAST, known, known)),
                      place.apply(nearest(windows, AggregateFunction.LAST, y, known)),
                      place.apply(nearest(windows, AggregateFunction.FIRST, known, known)),
                      place.apply(nearest(windows, AggregateFunction.FIRST, y, known)));
              yield Rex.caseWhen(
                  List.of(Rex.isNull(known), Rex.cast(between, Rex.type(value)), value));
            }
          };
      // A group whose bucket is NULL is part of no series.
      outputs.add(Rex.caseWhen(List.of(Rex.isNull(columns.get(bucket)), value, filled)));
    }
    return Algebra.project(windows.over(rows, Set.of(), found), outputs, Set.of());
  }

  /// The value in the last row with a key up to the current one, or in the first from it on.
  private RexNode nearest(Windows windows, AggregateFunction which, RexNode value, RexNode key) {
    Frame side =
        which == AggregateFunction.LAST
            ? frame(new Bound.Unbounded(), new Bound.Rows(0))
            : frame(new Bound.Rows(0), new Bound.Unbounded());
    return windows.add(
        series(), new Aggregation(which, List.of(value, key), List.of(), false, null), side);
  }

  private Windows.Keys series() {
    return new Windows.Keys(
        IntStream.range(0, keyCount).filter(key -> key != bucket).boxed().toList(),
        List.of(new SortKey(bucket, false, true)));
  }

  private static Frame frame(Bound start, Bound end) {
    return new Frame(start, end, Exclusion.NO_OTHERS);
  }

  private static RexNode bound(List<RexNode> numbers, Comparison beats) {
    RexNode best = Rex.call("gapfill_bound(bigint)", numbers.getFirst());
    for (RexNode number : numbers.subList(1, numbers.size())) {
      best = extreme(beats, number, best);
    }
    return best;
  }

  /// `other` unless `one` beats it.
  private static RexNode extreme(Comparison beats, RexNode one, RexNode other) {
    return Rex.caseWhen(List.of(Rex.compare(beats, one, other), one, other));
  }
}
