package skein.engine.aggregate;

import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.collect.CollectedColumn;
import skein.engine.kernel.Projection;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.sort.RowOrder;
import skein.engine.sort.Sorting;
import skein.engine.stream.SplittingSink;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Keeps the group keys and the arguments of the calls that collect the same rows in the same
/// order. Constants are not kept.
final class Gathering implements BatchSink, AutoCloseable {
  private record Ordered(Expr value, SortKey direction) {}

  /// @param present the argument that must not be NULL, if any
  private record Wanted(Expr condition, @Nullable Expr present, List<Ordered> order) {
    static Wanted by(AggregateCall call) {
      return new Wanted(
          call.arguments().getLast(),
          call.kind().family() == AggregateCall.Family.VALUES ? call.argument() : null,
          call.order().stream()
              .map(key -> new Ordered(call.arguments().get(key.column()), key.on(0)))
              .toList());
    }
  }

  private final QueryContext context;
  private final int keyCount;
  private final List<Expr> columns = new ArrayList<>();
  private final Map<Integer, AggregateCall> calls = new LinkedHashMap<>();
  private final List<SortKey> order = new ArrayList<>();
  private final List<SqlType> types;
  private final Projection projection;
  private final List<Sorting> lanes;

  /// @param positions of its calls among those of `plan`
  /// @param peers how many gatherings the plan has
  private Gathering(
      PlanNode.Aggregate plan,
      List<Integer> positions,
      int laneCount,
      int peers,
      QueryContext context) {
    this.context = context;
    keyCount = plan.keys().size();
    plan.keys().forEach(key -> columns.add(new Expr.Input(key, plan.input().types().get(key))));
    for (int position : positions) {
      AggregateCall call = plan.calls().get(position);
      calls.put(
          position,
          call.map(
              argument ->
                  argument instanceof Expr.Constant && !argument.equals(call.argument())
                      ? argument
                      : column(argument)));
    }
    AggregateCall first = calls.values().iterator().next();
    for (SortKey key : first.order()) {
      if (first.arguments().get(key.column()) instanceof Expr.Input input) {
        order.add(key.on(input.index()));
      }
    }
    types = columns.stream().map(Expr::type).toList();
    projection = new Projection(columns, context);
    var sort =
        new PlanNode.Sort(
            new PlanNode.Values(types, List.of()),
            Stream.concat(byKeys(keyCount).stream(), order.stream()).toList(),
            null);
    lanes =
        Stream.generate(() -> new Sorting(sort, context, peers * laneCount))
            .limit(laneCount)
            .toList();
  }

  /// As few as serve all the calls of `plan` that collect.
  static List<Gathering> of(PlanNode.Aggregate plan, int laneCount, QueryContext context) {
    var alike = new LinkedHashMap<Wanted, List<Integer>>();
    for (int position = 0; position < plan.calls().size(); position++) {
      AggregateCall call = plan.calls().get(position);
      if (call.kind().collects()) {
        alike.computeIfAbsent(Wanted.by(call), _ -> new ArrayList<>()).add(position);
      }
    }
    return alike.values().stream()
        .map(positions -> new Gathering(plan, positions, laneCount, alike.size(), context))
        .toList();
  }

  /// The order of groups, whose keys are the first columns.
  static List<SortKey> byKeys(int keyCount) {
    return IntStream.range(0, keyCount).mapToObj(SortKey::ascending).toList();
  }

  private Expr column(Expr argument) {
    if (columns.lastIndexOf(argument) < keyCount) {
      columns.add(argument);
    }
    return new Expr.Input(columns.lastIndexOf(argument), argument.type());
  }

  /// The calls over the gathered columns, by their positions in the plan.
  Map<Integer, AggregateCall> calls() {
    return calls;
  }

  @Override
  public Writer open() {
    AggregateCall call = calls.values().iterator().next();
    boolean hasCondition =
        !call.arguments().getLast().equals(new Expr.Constant(Datum.of(true), SqlType.BOOLEAN));
    Projection.Projector projector = projection.open();
    var buffer = new BatchBuffer();
    var numbers = new VectorBuffer();
    Writer writer =
        new SplittingSink(
                types,
                IntStream.range(0, keyCount).boxed().toList(),
                lanes.stream().map(Sorting::input).toList())
            .open();
    return new Writer() {
      @Override
      public boolean accept(Batch batch) {
        Batch rows = projector.project(batch);
        if (!hasCondition && rows.columns().stream().allMatch(column -> column.nulls() == null)) {
          return writer.accept(rows);
        }
        int[] taken = numbers.entries(rows.rowCount());
        int count = 0;
        for (int row = 0; row < rows.rowCount(); row++) {
          taken[count] = row;
          count += CollectedColumn.takes(call, rows, row) ? 1 : 0;
        }
        return count == 0 || writer.accept(buffer.pick(rows, Rows.of(taken, count)));
      }

      @Override
      public void finish() {
        writer.finish();
      }
    };
  }

  /// Called once for each lane, after the last writer has finished.
  GroupFinder finder(int lane) {
    Batch rows = lanes.get(lane).unsorted();
    GroupFinder hashed =
        rows == null ? null : HashedGroups.of(rows, types, keyCount, order, context);
    return hashed != null
        ? hashed
        : new SortedGroups(
            lanes.get(lane).output(), new RowOrder(types, byKeys(keyCount)), context);
  }

  @Override
  public void close() {
    lanes.forEach(Sorting::close);
  }
}
