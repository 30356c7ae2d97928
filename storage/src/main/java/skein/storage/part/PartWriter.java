package skein.storage.part;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.hash.DistinctSketch;
import skein.storage.disk.Checksum;
import skein.storage.disk.ShardDirectory.Appender;
import skein.storage.encoding.RowPages;
import skein.storage.part.EncodedGroup.EncodedBlock;
import skein.storage.part.Footer.BlockEntry;

/// Writes one part file. Any thread may call; after a failure, only [#discard].
final class PartWriter {
  private final PartDirectory parts;
  private final Layout layout;
  private final long id;
  private final List<Footer.Group> groups = new ArrayList<>();
  private final List<DistinctSketch> sketches = new ArrayList<>();
  private @Nullable Appender file;
  private boolean mayStayOpen;
  private boolean discarded;
  private long rowCount;
  private long decodedBytes;
  private long fileBytes;

  PartWriter(PartDirectory parts, Layout layout) {
    this.parts = parts;
    this.layout = layout;
    id = parts.newId();
    layout.fields().forEach(_ -> sketches.add(new DistinctSketch()));
  }

  synchronized long fileBytes() {
    return fileBytes;
  }

  synchronized int groupCount() {
    return groups.size();
  }

  synchronized void append(EncodedGroup group) {
    var entries = new ArrayList<BlockEntry>();
    for (EncodedBlock block : group.blocks()) {
      byte[] bytes = block.bytes();
      sketches.get(entries.size()).merge(block.sketch());
      entries.add(new BlockEntry(fileBytes, bytes.length, Checksum.of(bytes), block.bounds()));
      write(bytes);
    }
    var pages = new ArrayList<Footer.PageEntry>();
    int firstRow = 0;
    for (RowPages.Page page : group.pages()) {
      byte[] bytes = page.bytes();
      pages.add(
          new Footer.PageEntry(
              fileBytes, bytes.length, Checksum.of(bytes), firstRow, page.rowCount()));
      firstRow += page.rowCount();
      write(bytes);
    }
    groups.add(new Footer.Group(group.rowCount(), entries, pages));
    rowCount += group.rowCount();
    decodedBytes += group.decodedBytes();
    mayStayOpen = mayStayOpen || parts.openFiles().tryAcquire();
    if (!mayStayOpen) {
      // The system may forget a write error once no descriptor is left to report it to.
      syncAndClose();
    }
  }

  /// Completes the file and syncs its bytes, but not its name.
  synchronized PartFile seal(@Nullable ColdObject cold) {
    byte[] footer =
        new Footer(layout, groups, sketches.stream().map(DistinctSketch::toBytes).toList())
            .encode();
    var sealed =
        new PartFile(
            id,
            rowCount,
            groups.size(),
            decodedBytes,
            fileBytes + footer.length + Footer.TRAILER_BYTES,
            footer.length,
            Checksum.of(footer),
            cold);
    write(footer);
    write(Footer.trailer(sealed));
    syncAndClose();
    groups.clear();
    sketches.clear();
    return sealed;
  }

  /// Deletes the file, sealed or not.
  synchronized void discard() {
    discarded = true;
    close();
    parts.directory().delete(PartFile.name(id));
  }

  static SqlError discarded() {
    return SqlError.of(SqlState.SERIALIZATION_FAILURE, "the write was aborted");
  }

  private void write(byte[] bytes) {
    if (discarded) {
      throw discarded();
    }
    if (bytes.length > 0) {
      if (file == null) {
        file = parts.directory().append(PartFile.name(id), fileBytes);
      }
      file.write(bytes);
      fileBytes += bytes.length;
    }
  }

  private void syncAndClose() {
    if (file != null) {
      file.sync();
    }
    close();
  }

  private void close() {
    if (file != null) {
      file.close();
      file = null;
    }
    if (mayStayOpen) {
      mayStayOpen = false;
      parts.openFiles().release();
    }
  }
}
