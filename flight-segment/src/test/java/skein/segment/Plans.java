package skein.segment;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.Generators;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.Claim;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.plan.Slice.Motion;
import skein.core.plan.Slice.Placement;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Builds a distributed plan by hand, from the bottom up.
final class Plans {
  static final Placement ALL = new Placement.AllSegments();
  static final Placement ONE = new Placement.OneSegment(0);
  static final Placement COORDINATOR = new Placement.Coordinator();
  static final long ENDLESS = Long.MAX_VALUE - 1;

  private final List<Slice> lower = new ArrayList<>();

  PlanNode.Receive send(PlanNode root, Placement placement, Motion motion, SortKey... mergeKeys) {
    lower.add(new Slice(lower.size() + 1, root, placement, motion));
    return new PlanNode.Receive(lower.size(), root.types(), List.of(mergeKeys));
  }

  PlanNode gather(PlanNode root) {
    return send(root, ALL, new Motion.Gather());
  }

  PlanNode redistribute(PlanNode root, Placement placement, Integer... keys) {
    return send(root, placement, new Motion.Redistribute(List.of(keys)));
  }

  QueryPlan top(PlanNode root) {
    var slices = new ArrayList<>(List.of(new Slice(0, root, COORDINATOR, new Motion.Result())));
    slices.addAll(lower);
    return new QueryPlan(slices);
  }

  /// Gathers the rows that `root` has in every segment.
  static QueryPlan everywhere(PlanNode root) {
    var plans = new Plans();
    return plans.top(plans.gather(root));
  }

  /// Inserts rows that the coordinator makes.
  static QueryPlan insert(PlanNode rows, Table target, List<Table> family) {
    Motion motion =
        switch (target.distribution()) {
          case Distribution.Hashed(var columnIds) -> new Motion.Redistribute(columnIds);
          case Distribution.Randomly _ -> new Motion.Redistribute(List.of());
          case Distribution.Replicated _ -> new Motion.Gather();
        };
    var plans = new Plans();
    var insert = new PlanNode.Insert(plans.send(rows, COORDINATOR, motion), target, family);
    return plans.top(plans.send(count(insert), writersOf(target), new Motion.Gather()));
  }

  static Placement writersOf(Table table) {
    return table.distribution() instanceof Distribution.Replicated ? ONE : ALL;
  }

  static PlanNode count(PlanNode input) {
    return new PlanNode.Aggregate(
        input,
        PlanNode.Phase.SINGLE,
        List.of(),
        List.of(new AggregateCall(AggregateCall.Kind.COUNT, null, SqlType.BIGINT)));
  }

  static Expr number(long value) {
    return new Expr.Constant(Datum.of(value), SqlType.BIGINT);
  }

  static Expr column(int index) {
    return new Expr.Input(index, SqlType.BIGINT);
  }

  static Expr operator(Expr left, String symbol, Expr right) {
    return new Expr.Call(symbol + "(bigint,bigint)", List.of(left, right), SqlType.BIGINT);
  }

  static PlanNode series(long first, long last) {
    var oneRow = new PlanNode.Values(List.of(), List.of(List.of()));
    return new PlanNode.Series(
        oneRow,
        Generators.of(new Generators.Range(SqlType.BIGINT)),
        List.of(number(first), number(last), number(1)));
  }

  static PlanNode project(PlanNode input, Expr... expressions) {
    return new PlanNode.Project(input, List.of(expressions));
  }

  /// The number of rows and the sum of their first column.
  static PlanNode countAndSum(PlanNode input) {
    return new PlanNode.Aggregate(
        input,
        PlanNode.Phase.SINGLE,
        List.of(),
        List.of(
            new AggregateCall(AggregateCall.Kind.COUNT, null, SqlType.BIGINT),
            new AggregateCall(AggregateCall.Kind.SUM, column(0), SqlType.BIGINT)));
  }

  /// The first column of the probe rows whose first column is among the build rows'.
  static PlanNode join(PlanNode probe, PlanNode build) {
    var key = new PlanNode.JoinKey(0, 0, false);
    return new PlanNode.Join(
        JoinKind.INNER, probe, build, List.of(key), null, null, List.of(), List.of(0), null);
  }

  /// The first column of the rows in which that lies in a range, with the ids of row and table.
  static PlanNode scanWithIds(Table table, long first, long last) {
    Expr inRange =
        new Expr.And(
            List.of(
                new Expr.Compare(Expr.Comparison.GREATER_OR_EQUAL, column(0), number(first)),
                new Expr.Compare(Expr.Comparison.LESS_OR_EQUAL, column(0), number(last))));
    return new PlanNode.Filter(
        new PlanNode.Scan(
            table.name(),
            List.of(table.id()),
            table.distribution() instanceof Distribution.Replicated,
            List.of(table.columns().getFirst(), Column.ROW_ID, Column.TABLE_ID),
            null,
            List.of(),
            List.of(0, 1, 2),
            null),
        inRange);
  }

  static PlanNode claim(
      PlanNode rows, Table table, Claim.Mode mode, Claim.Waiting waiting, Long limit) {
    return new Claim(rows, table, List.of(table), 1, 2, mode, waiting, false, limit);
  }

  /// Claims the rows in a range where they are, and returns them.
  static QueryPlan claim(
      Table table, long first, long last, Claim.Mode mode, Claim.Waiting waiting) {
    var plans = new Plans();
    PlanNode won = claim(scanWithIds(table, first, last), table, mode, waiting, null);
    return plans.top(plans.send(won, writersOf(table), new Motion.Gather()));
  }

  static QueryPlan delete(Table table, long first, long last) {
    return claim(table, first, last, Claim.Mode.DELETE, Claim.Waiting.WAIT);
  }

  /// The first column of the leaves, and `gp_segment_id`.
  static PlanNode scan(Table... leaves) {
    return new PlanNode.Scan(
        leaves[0].name(),
        Stream.of(leaves).map(Table::id).toList(),
        leaves[0].distribution() instanceof Distribution.Replicated,
        List.of(leaves[0].columns().getFirst(), Column.SEGMENT_ID),
        null,
        List.of(),
        List.of(0, 1),
        null);
  }
}
