package skein.storage.part;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.engine.sort.RowSorter;
import skein.engine.vector.Batch;

/// The new parts that one insertion or rewrite makes for one table. Workers share it: they encode
/// at once and append in turn, so the number of parts does not grow with theirs.
public final class PartSeries {
  private static final long TARGET_FILE_BYTES = 64L << 20;

  /// A part's index is sorted in memory.
  private static final int MAX_GROUPS = 64;

  private final PartDirectory parts;
  private final Layout layout;
  private final List<PartWriter> started = new ArrayList<>();
  private final Queue<PartFile> sealed = new ConcurrentLinkedQueue<>();
  private @Nullable PartWriter current;
  private boolean discarded;

  public PartSeries(PartDirectory parts, Layout layout) {
    this.parts = parts;
    this.layout = layout;
  }

  public synchronized boolean isEmpty() {
    return started.isEmpty();
  }

  /// A buffer for rows with the first `columnCount` fields. Rows without ids are given new ones.
  public RowBuffer buffer(int columnCount) {
    List<SqlType> types = layout.types().subList(0, columnCount);
    return layout.sortKey().isEmpty()
        ? RowBuffer.ofGroups(types, this::write)
        : RowBuffer.ofSortedParts(types, this::write);
  }

  /// A buffer for rows with all fields, which come in the layout's order.
  public RowBuffer orderedBuffer() {
    return RowBuffer.ofGroups(layout.types(), this::writeGroup);
  }

  /// Takes what a [#buffer] collected: a row group, or all rows of a part if the table is sorted.
  public void write(Batch rows) {
    if (layout.sortKey().isEmpty()) {
      writeGroup(rows);
    } else {
      writeSorted(rows);
    }
  }

  private void writeGroup(Batch rows) {
    PartWriter full = append(encode(rows));
    if (full != null) {
      sealed.add(full.seal(null));
    }
  }

  /// Ids are given last, so that those of a group are consecutive and take no space.
  private EncodedGroup encode(Batch rows) {
    boolean hasIds = rows.columns().size() == layout.fields().size();
    return EncodedGroup.of(layout, hasIds ? rows : parts.rowIds().appendTo(rows));
  }

  /// Returns the part if this filled it, so that it is synced with no lock held.
  private synchronized @Nullable PartWriter append(EncodedGroup group) {
    PartWriter writer = current == null ? start() : current;
    writer.append(group);
    boolean isFull = writer.fileBytes() >= TARGET_FILE_BYTES || writer.groupCount() == MAX_GROUPS;
    current = isFull ? null : writer;
    return isFull ? writer : null;
  }

  private void writeSorted(Batch rows) {
    List<SqlType> types = layout.types().subList(0, rows.columns().size());
    int[] order = RowSorter.order(rows, types, layout.order());
    PartWriter writer = start();
    var groups = RowBuffer.ofGroups(types, group -> writer.append(encode(group)));
    groups.append(rows, order, rows.rowCount());
    groups.flush();
    sealed.add(writer.seal(null));
  }

  /// Writes a part that leaves the table's own columns to the object that `upload` makes of them.
  ///
  /// @param groups at least one, with all fields
  public void writeCold(Iterator<Batch> groups, Function<Iterator<Batch>, ColdObject> upload) {
    PartWriter writer = start();
    int columnCount = layout.columns().size();
    ColdObject object =
        upload.apply(
            Iterators.transform(
                groups,
                rows -> {
                  writer.append(EncodedGroup.cold(layout, rows));
                  return new Batch(rows.rowCount(), rows.columns().subList(0, columnCount));
                }));
    checkState(!groups.hasNext(), "an upload left rows out");
    sealed.add(writer.seal(object));
  }

  /// Hands the parts over, once all writes have returned. Their bytes are synced, but not yet their
  /// names.
  public synchronized List<Part> finish() {
    if (discarded) {
      throw PartWriter.discarded();
    }
    if (current != null) {
      sealed.add(current.seal(null));
      current = null;
    }
    List<Part> finished =
        sealed.stream().sorted(Comparator.comparingLong(PartFile::id)).map(parts::open).toList();
    sealed.clear();
    started.clear();
    return finished;
  }

  /// Deletes the parts that were not handed over, and fails the writes that are still running.
  public synchronized void discard() {
    discarded = true;
    started.forEach(PartWriter::discard);
  }

  private synchronized PartWriter start() {
    if (discarded) {
      throw PartWriter.discarded();
    }
    started.add(new PartWriter(parts, layout));
    return started.getLast();
  }
}
