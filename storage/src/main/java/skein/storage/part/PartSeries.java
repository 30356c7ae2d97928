package skein.storage.part;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.engine.hash.DistinctSketch;
import skein.engine.sort.RowSorter;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.storage.encoding.DenseColumn;
import skein.storage.part.EncodedGroup.EncodedBlock;

/// The new parts that one transaction or rewrite makes for one table. Workers share it: they encode
/// at once and append in turn, so the number of parts does not grow with theirs.
public final class PartSeries {
  private static final long TARGET_FILE_BYTES = 64L << 20;
  private static final int MAX_GROUPS = 256;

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

  /// Takes what a [RowBuffer] collected: a row group, or all rows of a part if the table is sorted.
  public void write(Batch rows) {
    if (layout.sortKey().isEmpty()) {
      PartWriter full = append(EncodedGroup.of(layout, rows));
      if (full != null) {
        sealed.add(full.seal(null));
      }
    } else {
      writeSorted(rows);
    }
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
    List<SortKey> keys =
        layout.sortKey().stream().map(id -> new SortKey(layout.indexOf(id), false, false)).toList();
    int[] order = RowSorter.order(rows, layout.types(), keys);
    PartWriter writer = start();
    var groups = RowBuffer.ofGroups(layout, group -> writer.append(EncodedGroup.of(layout, group)));
    groups.append(rows, order, rows.rowCount());
    groups.flush();
    sealed.add(writer.seal(null));
  }

  /// Writes a part that leaves the values of `sources` to `object`, and keeps their bounds,
  /// sketches and commit timestamps. The layout is [Layout#stamped].
  public void writeCold(List<Committed<Part>> sources, ColdObject object) {
    PartWriter writer = start();
    for (Committed<Part> source : sources) {
      Part part = source.rows();
      Footer footer = part.footer();
      List<Column> columns = layout.columns();
      List<DistinctSketch> sketches =
          columns.stream()
              .map(column -> DistinctSketch.of(footer.statistics(column).distinctSketch()))
              .toList();
      for (int group = 0; group < footer.groups().size(); group++) {
        int rowCount = footer.groups().get(group).rowCount();
        var blocks = new ArrayList<EncodedBlock>();
        for (Column column : columns) {
          var bounds = footer.bounds(group, column.id());
          blocks.add(new EncodedBlock(new byte[0], bounds, sketches.get(blocks.size())));
        }
        Vector stamps = part.stamps(group, source.timestamp());
        blocks.add(
            EncodedBlock.of(DenseColumn.of(SqlType.BIGINT, stamps, rowCount), Compression.LOW));
        long decodedBytes = part.file().decodedBytes() / footer.groups().size();
        writer.append(new EncodedGroup(rowCount, decodedBytes, blocks));
      }
    }
    sealed.add(writer.seal(object));
  }

  /// The parts, once all writes have returned. Their bytes are synced, but not yet their names.
  public synchronized List<PartFile> finish() {
    if (current != null) {
      sealed.add(current.seal(null));
      current = null;
    }
    return sealed.stream().sorted(Comparator.comparingLong(PartFile::id)).toList();
  }

  /// Deletes the parts, and fails the writes that are still running.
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
