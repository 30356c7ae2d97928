package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.cluster.ShardMap;
import skein.core.catalog.Table;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.value.Datum;
import skein.sql.command.Command;

/// The plan of an INSERT that reads no table and stores each of its few rows.
///
/// @param sourceSlice the slice that computes the rows: the one that writes, or one that sends to
///   it
/// @param source computes them
record ValuesInsert(QueryPlan plan, Table target, Slice sourceSlice, PlanNode source) {
  private static final int MAX_ROWS = 100;

  /// Null for any other write.
  static @Nullable ValuesInsert of(Command.Write write) {
    if (!write.steps().isEmpty() || !write.fields().isEmpty()) {
      return null;
    }
    List<Slice> slices = write.plan().slices();
    for (Slice writer : slices) {
      if (writer.root() instanceof PlanNode.Aggregate count
          && count.input() instanceof PlanNode.Insert insert
          && insert.onlyIf() == null
          && insert.arbiters().equals(PlanNode.Arbiters.NONE)) {
        Slice slice =
            insert.input() instanceof PlanNode.Receive motion
                ? slices.get(motion.sliceId())
                : writer;
        PlanNode source = slice.id() == writer.id() ? insert.input() : slice.root();
        return isFewValues(source) && !(slice.placement() instanceof Slice.Placement.AllSegments)
            ? new ValuesInsert(write.plan(), insert.target(), slice, source)
            : null;
      }
    }
    return null;
  }

  private static boolean isFewValues(PlanNode node) {
    return switch (node) {
      case PlanNode.Values values -> values.rows().size() <= MAX_ROWS;
      case PlanNode.Project _, PlanNode.Filter _ -> isFewValues(node.inputs().getFirst());
      default -> false;
    };
  }

  /// Whether the plan holds the rows themselves.
  boolean isConstant() {
    return source instanceof PlanNode.Values
        || (source instanceof PlanNode.Project(PlanNode.Values _, List<Expr> expressions)
            && expressions.stream().allMatch(Expr.Constant.class::isInstance));
  }

  /// Computes the rows in the session of `scope`, which thus gets its own errors and `currval`.
  List<List<@Nullable Datum>> rows(Scope scope) {
    if (source instanceof PlanNode.Values values) {
      return values.rows();
    }
    if (isConstant()
        && source instanceof PlanNode.Project(PlanNode.Values values, List<Expr> expressions)) {
      var row = new ArrayList<@Nullable Datum>(expressions.size());
      expressions.forEach(constant -> row.add(((Expr.Constant) constant).value()));
      return Collections.nCopies(values.rows().size(), row);
    }
    var here = new Slice(0, source, new Slice.Placement.Coordinator(), new Slice.Motion.Result());
    try (var computed = new HeldRows(scope.services().memory())) {
      var _ = scope.query(new QueryPlan(List.of(here)), false, Map.of(), computed);
      return computed.batches().stream()
          .flatMap(batch -> IntStream.range(0, batch.rowCount()).mapToObj(batch::row))
          .toList();
    }
  }

  /// The plan that stores `rows` in the same segments.
  QueryPlan storing(List<List<@Nullable Datum>> rows) {
    PlanNode root = new PlanNode.Values(source.types(), rows);
    if (sourceSlice.root()
        instanceof PlanNode.Aggregate(PlanNode.Insert insert, var phase, var keys, var calls)) {
      root =
          new PlanNode.Aggregate(
              new PlanNode.Insert(root, target, insert.family()), phase, keys, calls);
    }
    var slices = new ArrayList<>(plan.slices());
    slices.set(
        sourceSlice.id(),
        new Slice(sourceSlice.id(), root, sourceSlice.placement(), sourceSlice.motion()));
    return new QueryPlan(slices);
  }

  /// Plans with the same target and reach can store each other's rows.
  List<Object> reach(ShardMap shardMap) {
    var reach = new ArrayList<Object>(source.types());
    for (Slice slice : plan.slices()) {
      reach.add(
          slice.placement() instanceof Slice.Placement.OneSegment(int shard)
              ? shardMap.primaryOf(shard)
              : slice.placement());
    }
    return reach;
  }
}
