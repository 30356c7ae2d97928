package skein.engine.scan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.engine.block.RowGroup;
import skein.engine.key.KeySet;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;

/// The rows of a [PlanNode.Scan]. Workers take one row group at a time.
public final class ScanSource implements BatchSource {
  private final PlanNode.Scan scan;
  private final List<RowGroup> groups;
  private final int segmentId;
  private final QueryContext context;
  private final List<Condition> conditions;
  private final List<Supplier<RowTest>> keyTests = new ArrayList<>();
  private final AtomicInteger nextGroup = new AtomicInteger();
  private final AtomicLong groupsRead = new AtomicLong();
  private final AtomicLong groupsSkipped = new AtomicLong();

  /// @param filters by their ids
  public ScanSource(
      PlanNode.Scan scan,
      List<RowGroup> groups,
      Map<Integer, KeyFilter> filters,
      int segmentId,
      QueryContext context) {
    this.scan = scan;
    this.groups = groups;
    this.segmentId = segmentId;
    this.context = context;
    this.conditions = Condition.of(scan.filter(), context);
    for (PlanNode.RuntimeFilter use : scan.runtimeFilters()) {
      KeyFilter filter = filters.get(use.id());
      KeySet keys = filter == null ? null : filter.keys();
      if (filter != null && keys != null) {
        keyTests.add(() -> new KeyTest(keys, filter.admitsNull(), use.column()));
      }
    }
  }

  public long groupsRead() {
    return groupsRead.get();
  }

  public long groupsSkipped() {
    return groupsSkipped.get();
  }

  @Override
  public int maxReaders() {
    return groups.size();
  }

  @Override
  public Reader open() {
    return new GroupReader();
  }

  private final class GroupReader implements Reader {
    private final int batchRows = context.settings().batchRows();
    private final TestChain tests = new TestChain(batchRows);
    private final BatchBuffer buffer = new BatchBuffer();

    /// Rows that have passed, held back until they make a batch worth its overhead.
    private final int[] pending = new int[2 * batchRows];

    private int pendingCount;
    private @Nullable GroupCursor group;
    private int nextRow;

    GroupReader() {
      conditions.forEach(
          condition -> tests.add(new ConditionTest(condition), condition.keepsPlace()));
      keyTests.forEach(test -> tests.add(test.get(), false));
    }

    @Override
    public @Nullable Batch next() {
      while (group == null || (nextRow == group.rowCount() && pendingCount == 0)) {
        int index = nextGroup.getAndIncrement();
        if (index >= groups.size()) {
          return null;
        }
        group = start(groups.get(index));
        nextRow = 0;
      }
      return nextIn(group);
    }

    /// Null if the group can be skipped.
    private @Nullable GroupCursor start(RowGroup rowGroup) {
      var cursor = new GroupCursor(rowGroup, scan.columns(), segmentId);
      var needed = new BitSet();
      if (!tests.start(cursor, needed)) {
        groupsSkipped.incrementAndGet();
        return null;
      }
      groupsRead.incrementAndGet();
      scan.outputs().forEach(needed::set);
      cursor.prefetch(needed);
      return cursor;
    }

    private Batch nextIn(GroupCursor cursor) {
      while (nextRow < cursor.rowCount() && 2 * pendingCount < batchRows) {
        var range = Rows.range(nextRow, Math.min(batchRows, cursor.rowCount() - nextRow));
        nextRow += range.count();
        Rows passed = tests.filter(cursor, range);
        if (pendingCount == 0 && 2 * passed.count() >= batchRows) {
          return read(cursor, passed);
        }
        for (int i = 0; i < passed.count(); i++) {
          pending[pendingCount + i] = passed.get(i);
        }
        pendingCount += passed.count();
      }
      int count = Math.min(pendingCount, batchRows);
      Batch batch = read(cursor, Rows.of(pending, count));
      pendingCount -= count;
      System.arraycopy(pending, count, pending, 0, pendingCount);
      return batch;
    }

    private Batch read(GroupCursor cursor, Rows rows) {
      var columns = new Vector[rows.count() == 0 ? 0 : scan.outputs().size()];
      for (int index = 0; index < columns.length; index++) {
        columns[index] = cursor.block(scan.outputs().get(index)).read(rows, buffer.column(index));
      }
      return new Batch(rows.count(), Arrays.asList(columns));
    }
  }
}
