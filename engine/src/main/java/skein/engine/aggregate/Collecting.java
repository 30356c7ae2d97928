package skein.engine.aggregate;

import static java.util.Objects.requireNonNull;

import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.engine.collect.CollectedColumn;
import skein.engine.collect.GroupRows;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Workers;
import skein.engine.sort.Sorting;
import skein.engine.stream.SplittingSink;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// One run of a [PlanNode.Aggregate] of which some calls collect their rows. An [Aggregation] finds
/// the groups and computes the other calls, and each [Gathering] keeps the rows for calls that want
/// them in the same order. Groups are dealt out to lanes, and one worker finishes each lane.
public final class Collecting implements BatchSink, AutoCloseable {
  private final PlanNode.Aggregate plan;
  private final QueryContext context;
  private final List<SqlType> foldedTypes;
  private final Aggregation folding;
  private final List<Gathering> gatherings;

  /// For each lane, the groups and their folded values.
  private final List<Sorting> groups;

  public Collecting(PlanNode.Aggregate plan, QueryContext context) {
    this.plan = plan;
    this.context = context;
    var folded =
        new PlanNode.Aggregate(
            plan.input(),
            plan.phase(),
            plan.keys(),
            plan.calls().stream().filter(call -> !call.kind().collects()).toList());
    int lanes = plan.keys().isEmpty() ? 1 : context.workers();
    var byKeys = new PlanNode.Sort(folded, Gathering.byKeys(plan.keys().size()), null);
    foldedTypes = folded.types();
    folding = new Aggregation(folded, context);
    gatherings = Gathering.of(plan, lanes, context);
    groups = Stream.generate(() -> new Sorting(byKeys, context, lanes)).limit(lanes).toList();
  }

  @Override
  public Writer open() {
    var writers = new ArrayList<>(List.of(folding.open()));
    gatherings.forEach(gathering -> writers.add(gathering.open()));
    return new Writer() {
      @Override
      public boolean accept(Batch batch) {
        writers.forEach(writer -> writer.accept(batch));
        return true;
      }

      @Override
      public void finish() {
        writers.forEach(Writer::finish);
      }
    };
  }

  /// Called once, after the last writer has finished.
  ///
  /// @return false if `sink` wants no more rows
  public boolean output(BatchSink sink) {
    folding.output(
        new SplittingSink(foldedTypes, keys(), groups.stream().map(Sorting::input).toList()));
    folding.close();
    var wanted = new AtomicBoolean(true);
    Workers.run(
        context,
        groups.size(),
        lane -> {
          if (!Pipeline.run(new Pass(lane), sink, context)) {
            wanted.set(false);
          }
        });
    return wanted.get();
  }

  private List<Integer> keys() {
    return IntStream.range(0, plan.keys().size()).boxed().toList();
  }

  @Override
  public void close() {
    folding.close();
    gatherings.forEach(Gathering::close);
    groups.forEach(Sorting::close);
  }

  /// Walks the groups of a lane in the order of their keys.
  private final class Pass implements BatchSource {
    private final Reader source;
    private final List<GroupFinder> finders = new ArrayList<>();

    /// For each gathering, the columns of its calls.
    private final List<List<CollectedColumn>> collected = new ArrayList<>();

    private final Map<Integer, CollectedColumn> byPosition = new HashMap<>();
    private final BatchBuffer buffer = new BatchBuffer();
    private Batch batch = new Batch(0, List.of());
    private int row;

    Pass(int lane) {
      source = groups.get(lane).output().open();
      for (Gathering gathering : gatherings) {
        finders.add(gathering.finder(lane));
        gathering
            .calls()
            .forEach(
                (position, call) -> byPosition.put(position, new CollectedColumn(call, context)));
        collected.add(
            gathering.calls().keySet().stream()
                .map(position -> requireNonNull(byPosition.get(position)))
                .toList());
      }
    }

    @Override
    public int maxReaders() {
      return 1;
    }

    @Override
    public Reader open() {
      return () -> hasGroup() ? nextGroups() : null;
    }

    private boolean hasGroup() {
      while (row == batch.rowCount()) {
        Batch next = source.next();
        if (next == null) {
          return false;
        }
        batch = next;
        row = 0;
        finders.forEach(finder -> finder.expect(next.select(keys())));
      }
      return true;
    }

    private Batch nextGroups() {
      int first = row;
      for (boolean isFull = false; row < batch.rowCount() && !isFull; row++) {
        for (int index = 0; index < finders.size(); index++) {
          GroupRows rows = finders.get(index).find(row);
          for (CollectedColumn column : collected.get(index)) {
            column.append(rows);
            isFull |= column.isFull();
          }
        }
      }
      var columns = new ArrayList<>(buffer.pick(batch, Rows.range(first, row - first)).columns());
      for (int position = 0; position < plan.calls().size(); position++) {
        CollectedColumn column = byPosition.get(position);
        if (column != null) {
          columns.add(plan.keys().size() + position, column.take());
        }
      }
      return new Batch(row - first, columns);
    }

    @Override
    public void close() {
      finders.forEach(GroupFinder::close);
      byPosition.values().forEach(CollectedColumn::close);
    }
  }
}
