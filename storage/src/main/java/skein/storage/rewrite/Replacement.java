package skein.storage.rewrite;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.FixedVector;
import skein.storage.index.IndexKey;
import skein.storage.log.LogRecord.CommittedPart;
import skein.storage.log.LogRecord.Replace;
import skein.storage.part.Committed;
import skein.storage.part.Layout;
import skein.storage.part.Part;
import skein.storage.part.PartSeries;
import skein.storage.part.RowBuffer;
import skein.storage.part.StoredGroup;
import skein.storage.rowid.RowIdSet;
import skein.storage.rowid.RowMarks;
import skein.storage.stash.StashRun;
import skein.storage.state.Ledger;

/// One atomic swap of committed rows for new parts, used by one thread. On the way it leaves out
/// the rows that were deleted up to the floor, and forgets when rows up to there were committed.
/// Closing it before [#commit] deletes what it wrote.
final class Replacement implements AutoCloseable {
  private final Ledger ledger;
  private final long tableId;
  private final Cancellation cancellation;
  private final long floor;
  private final RowIdSet dead;

  private final List<Committed<Part>> removedParts = new ArrayList<>();
  private final List<StashRun> removedRuns = new ArrayList<>();
  private final RowIdSet.Builder purged = new RowIdSet.Builder();
  private final List<PartSeries> series = new ArrayList<>();
  private final List<Part> added = new ArrayList<>();
  private long timestamp;

  /// The rows that must be in the new parts.
  private long survivorCount;

  Replacement(Ledger ledger, long tableId, Cancellation cancellation) {
    record Deletes(RowMarks marks, long floor) {}

    this.ledger = ledger;
    this.tableId = tableId;
    this.cancellation = cancellation;
    Deletes deletes =
        ledger.read(state -> new Deletes(state.table(tableId).deletes(), state.floor()));
    floor = deletes.floor();
    dead = deletes.marks().at(floor);
  }

  /// The rows of `parts`, which are pinned, that are to stay, in the fields of `layout`. They are
  /// read as they are asked for, one row group at a time.
  Iterator<Batch> takeParts(List<Committed<Part>> parts, Layout layout) {
    removedParts.addAll(parts);
    return survivors(parts, layout);
  }

  /// As [#takeParts]. In the end the runs taken must be the oldest of the stash.
  Iterator<Batch> takeRuns(List<Committed<StashRun>> runs, Layout layout) {
    runs.forEach(run -> removedRuns.add(run.rows()));
    return survivors(runs, layout);
  }

  /// Runs `write`, and adds the parts that it makes.
  @CanIgnoreReturnValue
  List<Part> write(Layout layout, Consumer<PartSeries> write) {
    series.add(new PartSeries(ledger.parts(), layout));
    write.accept(series.getLast());
    List<Part> parts = series.getLast().finish();
    added.addAll(parts);
    return parts;
  }

  /// Writes `rows`, which have all fields, to hot parts.
  @CanIgnoreReturnValue
  List<Part> write(Layout layout, Iterator<Batch> rows, boolean areInOrder) {
    return write(
        layout,
        parts -> {
          RowBuffer buffer =
              areInOrder ? parts.orderedBuffer() : parts.buffer(layout.fields().size());
          while (rows.hasNext()) {
            cancellation.check();
            buffer.append(rows.next());
          }
          buffer.flush();
        });
  }

  /// Deletes parts that were only a step on the way.
  void drop(List<Part> parts) {
    added.removeAll(parts);
    parts.forEach(Part::release);
  }

  /// Indexes the new parts, so that no query has to, and logs the swap.
  ///
  /// @throws SqlError 42P01 if the table was dropped
  void commit(List<IndexKey> indexes) {
    checkState(
        added.stream().mapToLong(Part::rowCount).sum() == survivorCount,
        "a rewrite changed the number of rows");
    for (Part part : added) {
      cancellation.check();
      indexes.forEach(part::index);
    }
    ledger.parts().directory().sync();
    var record =
        new Replace(
            tableId,
            removedParts.stream().map(part -> part.rows().id()).toList(),
            removedRuns.stream().mapToLong(StashRun::rowCount).sum(),
            added.stream().map(part -> new CommittedPart(part.file(), timestamp)).toList(),
            purged.build().toBytes(),
            floor);
    ledger.change(
        state -> {
          if (!state.table(tableId).holds(removedParts, removedRuns)) {
            throw SqlError.of(SqlState.UNDEFINED_TABLE, "the table was dropped meanwhile");
          }
          added.clear();
          return Optional.of(record);
        });
  }

  @Override
  public void close() {
    series.forEach(PartSeries::discard);
    added.forEach(Part::release);
  }

  private Iterator<Batch> survivors(List<? extends Committed<?>> sources, Layout layout) {
    var iterators = new ArrayList<Iterator<Batch>>();
    for (Committed<?> source : sources) {
      timestamp = Math.max(timestamp, source.timestamp());
      survivorCount += source.rows().rowCount();
      iterators.add(
          source.rows().uncachedGroups().stream()
              .map(group -> survivors(group, source.timestamp(), layout))
              .filter(rows -> rows.rowCount() > 0)
              .iterator());
    }
    return Iterators.concat(iterators.iterator());
  }

  private Batch survivors(StoredGroup group, long committedAt, Layout layout) {
    cancellation.check();
    long[] live = group.rowsOutside(dead);
    if (live == null) {
      return stamped(group, committedAt, layout);
    }
    BitSet kept = BitSet.valueOf(live);
    long[] ids = group.longs(Column.ROW_ID);
    for (int row = kept.nextClearBit(0); row < group.rowCount(); row = kept.nextClearBit(row + 1)) {
      purged.add(ids[row]);
      survivorCount--;
    }
    int[] rows = kept.stream().toArray();
    var survivors = new BatchBuilder(layout.types(), rows.length);
    if (rows.length > 0) {
      survivors.append(stamped(group, committedAt, layout), rows, rows.length);
    }
    return survivors.build();
  }

  /// Gives one stamp to all rows that every snapshot sees, so that their stamps take no space.
  private Batch stamped(StoredGroup group, long committedAt, Layout layout) {
    var columns = new ArrayList<>(group.rows(layout).columns());
    long[] stored =
        group.layout().isStamped() ? ((FixedVector) columns.removeLast()).values() : null;
    var stamps = new long[group.rowCount()];
    for (int row = 0; row < stamps.length; row++) {
      long stamp = stored == null ? committedAt : stored[row];
      stamps[row] = stamp <= floor ? 0 : stamp;
    }
    columns.add(FixedVector.of(stamps));
    return new Batch(group.rowCount(), columns);
  }
}
