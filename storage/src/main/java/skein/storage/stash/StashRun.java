package skein.storage.stash;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.core.value.Datum;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.ValueRange;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;
import skein.storage.encoding.DenseColumn;
import skein.storage.index.IndexKey;
import skein.storage.index.RowIndex;
import skein.storage.index.Searchable;
import skein.storage.part.Layout;
import skein.storage.part.StoredGroup;
import skein.storage.part.StoredRows;
import skein.storage.part.Summaries;

/// Up to a row group of rows in memory. It is immutable, yet adding a row copies none of the
/// others: the longer run goes on in the same arrays, and shares the indexes.
public final class StashRun implements StoredRows {
  /// What the runs that grew out of one another share.
  private record Shared(Layout layout, BatchBuilder rows, Map<List<Integer>, StashIndex> indexes) {}

  private final Shared shared;
  private final Batch rows;
  private final long sizeBytes;
  private final ValueRange rowIds;
  private final ValueRange stamps;
  private final Supplier<List<StoredGroup>> groups = Suppliers.memoize(() -> List.of(new Group()));

  private StashRun(Shared shared, ValueRange rowIds, ValueRange stamps) {
    this.shared = shared;
    this.rows = freeze(shared.rows().build());
    this.sizeBytes = shared.rows().sizeBytes();
    this.rowIds = rowIds;
    this.stamps = stamps;
  }

  /// @param rows at least one, with a column for each field
  public static StashRun of(Layout layout, Batch rows) {
    var builder = new BatchBuilder(layout.types(), rows.rowCount());
    builder.append(rows);
    return new StashRun(
        new Shared(layout, builder, new ConcurrentHashMap<>()),
        range(layout, rows, Column.ROW_ID),
        range(layout, rows, Layout.COMMITTED_AT));
  }

  /// Whether [#plus] can take the rows of `more`, with or without stamps.
  public boolean hasRoomFor(StashRun more) {
    return rows.rowCount() + more.rowCount() <= RowGroup.MAX_ROWS
        && layout().equals(layout().isStamped() ? more.layout().stamped() : more.layout());
  }

  /// One thread at a time may call this, and only once for a run.
  public StashRun plus(Batch more) {
    checkState(shared.rows().rowCount() == rows.rowCount(), "the run has been extended already");
    shared.rows().append(more);
    return new StashRun(
        shared,
        union(rowIds, range(layout(), more, Column.ROW_ID)),
        union(stamps, range(layout(), more, Layout.COMMITTED_AT)));
  }

  /// A copy of some rows; null for none.
  public @Nullable StashRun select(IntPredicate isKept) {
    int[] kept = IntStream.range(0, rows.rowCount()).filter(isKept).toArray();
    var copy = new BatchBuilder(layout().types(), kept.length);
    copy.append(rows, kept, kept.length);
    return kept.length == 0 ? null : of(layout(), copy.build());
  }

  /// Whether this run starts with all rows of `earlier`.
  public boolean continues(StashRun earlier) {
    return shared.rows() == earlier.shared.rows();
  }

  public Batch rows() {
    return rows;
  }

  /// The rows with `timestamp` as one more column.
  public Batch stampedRows(long timestamp) {
    var stamp = new long[rows.rowCount()];
    Arrays.fill(stamp, timestamp);
    var columns = new ArrayList<>(rows.columns());
    columns.add(FixedVector.of(stamp));
    return new Batch(rows.rowCount(), columns);
  }

  /// The last commit among the rows, which have stamps.
  public long timestamp() {
    return stamps.max();
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public long rowCount() {
    return rows.rowCount();
  }

  @Override
  public Layout layout() {
    return shared.layout();
  }

  @Override
  public List<StoredGroup> groups() {
    return groups.get();
  }

  @Override
  public List<StoredGroup> uncachedGroups() {
    return groups();
  }

  @Override
  public Searchable searchable(IndexKey key) {
    return new StashSearch(
        this,
        key.columns(),
        prefix -> shared.indexes().computeIfAbsent(prefix, _ -> new StashIndex()));
  }

  @Override
  public RowIndex index(IndexKey key) {
    return RowIndex.inMemory(key, groups());
  }

  public TableStatistics statistics() {
    var statistics = new TreeMap<Integer, ColumnStatistics>();
    for (Column column : layout().columns()) {
      statistics.put(column.id(), Summaries.statistics(dense(column)));
    }
    return new TableStatistics(rowCount(), statistics);
  }

  private DenseColumn dense(Column column) {
    return DenseColumn.of(column.type(), stored(column), rows.rowCount());
  }

  private Vector stored(Column column) {
    return rows.column(layout().indexOf(column.id()));
  }

  /// A pool changes as it grows, so readers get one of their own over the arrays so far.
  private static Batch freeze(Batch rows) {
    var columns = new ArrayList<Vector>(rows.columns().size());
    for (Vector column : rows.columns()) {
      columns.add(
          column instanceof BytesVector(BytesPool pool, int[] entries, boolean[] nulls)
              ? new BytesVector(
                  new BytesPool(pool.data(), pool.offsets(), pool.size()), entries, nulls)
              : column);
    }
    return new Batch(rows.rowCount(), columns);
  }

  private static ValueRange range(Layout layout, Batch rows, Column hidden) {
    int field = layout.indexOf(hidden.id());
    return field < 0
        ? ValueRange.between(0, 0)
        : ValueRange.of((FixedVector) rows.column(field), rows.rowCount());
  }

  private static ValueRange union(ValueRange left, ValueRange right) {
    return ValueRange.between(Math.min(left.min(), right.min()), Math.max(left.max(), right.max()));
  }

  private final class Group extends StoredGroup {
    private final Map<Integer, Block> blocks = new ConcurrentHashMap<>();

    @Override
    public int rowCount() {
      return rows.rowCount();
    }

    @Override
    public Layout layout() {
      return shared.layout();
    }

    @Override
    protected @Nullable Bounds storedBounds(int field) {
      int id = layout().fields().get(field).id();
      ValueRange range = id == Column.ROW_ID.id() ? rowIds : stamps;
      return id >= 0 ? null : new Bounds(Datum.of(range.min()), Datum.of(range.max()), 0);
    }

    @Override
    protected Block readStored(Column column) {
      return blocks.computeIfAbsent(
          column.id(), _ -> Block.of(dense(column).toVector(), rowCount()));
    }

    @Override
    protected Vector readStored(Column column, int[] chosen) {
      var values = new VectorBuilder(column.type(), chosen.length);
      values.append(stored(column), chosen, chosen.length);
      return values.build();
    }

    @Override
    public Vector vector(Column column) {
      return stores(column) ? stored(column) : super.vector(column);
    }
  }
}
