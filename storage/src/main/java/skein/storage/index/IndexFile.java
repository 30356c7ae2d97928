package skein.storage.index;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Compression;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.storage.disk.Checksum;
import skein.storage.disk.ShardDirectory;
import skein.storage.encoding.BlockCodec;
import skein.storage.encoding.ByteInput;
import skein.storage.encoding.ByteOutput;
import skein.storage.encoding.DenseColumn;

/// A stored index, as `docs/formats.md` describes it: the pages, the Bloom filters, a footer and a
/// trailer.
final class IndexFile {
  private static final int VERSION = 1;
  private static final int MAGIC = 0x58494B53; // "SKIX"
  private static final int TRAILER_BYTES = 20;
  private static final int WRITE_BYTES = 1 << 20;

  private final ShardDirectory directory;
  private final String name;
  private final Entries entries;
  private final IndexCache cache;
  private final Runnable onDamage;

  /// Where each section starts, and where the last ends. The Bloom filters follow the pages.
  private final long[] offsets;

  private final int[] checksums;
  private final RowIndex index;

  private IndexFile(
      ShardDirectory directory,
      String name,
      Entries entries,
      IndexCache cache,
      Runnable onDamage,
      ByteInput footer) {
    this.directory = directory;
    this.name = name;
    this.entries = entries;
    this.cache = cache;
    this.onDamage = onDamage;
    this.checksums = new int[footer.readCount(footer.remaining())];
    this.offsets = new long[checksums.length + 1];
    for (int section = 0; section < checksums.length; section++) {
      offsets[section + 1] = offsets[section] + footer.readUnsigned();
      checksums[section] = footer.readInt();
    }
    this.index = new RowIndex(entries, decode(footer), this::page, this::bloom);
  }

  /// Null if the file is not a whole index, in this format, of the part with `partChecksum`.
  ///
  /// @param onDamage run before a read fails because of the file's content
  static @Nullable IndexFile open(
      ShardDirectory directory,
      String name,
      Entries entries,
      int partChecksum,
      IndexCache cache,
      Runnable onDamage) {
    long size = directory.size(name);
    if (size < TRAILER_BYTES) {
      return null;
    }
    var trailer = new ByteInput(directory.read(name, size - TRAILER_BYTES, TRAILER_BYTES));
    int footerBytes = trailer.readInt();
    int footerChecksum = trailer.readInt();
    boolean isOurs =
        trailer.readInt() == partChecksum
            && trailer.readInt() == VERSION
            && trailer.readInt() == MAGIC;
    if (!isOurs || footerBytes <= 0 || footerBytes > size - TRAILER_BYTES) {
      return null;
    }
    byte[] footer = directory.read(name, size - TRAILER_BYTES - footerBytes, footerBytes);
    return Checksum.of(footer) == footerChecksum
        ? new IndexFile(directory, name, entries, cache, onDamage, new ByteInput(footer))
        : null;
  }

  /// Writes and syncs the file.
  static void write(
      ShardDirectory directory, String name, Entries entries, int partChecksum, List<Batch> pages) {
    try (ShardDirectory.Appender file = directory.append(name, 0)) {
      var footer = new ByteOutput(pages.size());
      var pending = new ByteArrayOutputStream();
      List<IndexBloom> blooms = IndexBloom.allOf(entries, pages);
      int sectionCount = pages.size() + blooms.size();
      footer.writeUnsigned(sectionCount);
      for (int section = 0; section < sectionCount; section++) {
        byte[] bytes =
            section < pages.size()
                ? encode(entries, pages.get(section))
                : blooms.get(section - pages.size()).toBytes();
        footer.writeUnsigned(bytes.length);
        footer.writeInt(Checksum.of(bytes));
        pending.writeBytes(bytes);
        if (pending.size() >= WRITE_BYTES) {
          file.write(pending.toByteArray());
          pending.reset();
        }
      }
      byte[] fences = encode(entries, entries.fencesOf(pages));
      footer.write(fences, 0, fences.length);
      int footerChecksum = Checksum.of(footer.toArray());
      IntStream.of(footer.size(), footerChecksum, partChecksum, VERSION, MAGIC)
          .forEach(footer::writeInt);
      pending.writeBytes(footer.toArray());
      file.write(pending.toByteArray());
      file.sync();
    }
  }

  RowIndex index() {
    return index;
  }

  void evict() {
    cache.evict(this, checksums.length);
  }

  private Batch page(int number) {
    return cache.get(
        this, number, Batch.class, () -> decode(new ByteInput(read(number))), Batch::sizeBytes);
  }

  private IndexBloom bloom(int number) {
    int section = index.pageCount() + number;
    return cache.get(
        this,
        section,
        IndexBloom.class,
        () -> IndexBloom.of(read(section)),
        bloom -> (long) Long.BYTES * bloom.words().length);
  }

  private byte[] read(int section) {
    try {
      byte[] bytes =
          directory.read(name, offsets[section], (int) (offsets[section + 1] - offsets[section]));
      if (Checksum.of(bytes) != checksums[section]) {
        throw directory.damaged(
            name, "the bytes at " + offsets[section] + " do not match their checksum");
      }
      return bytes;
    } catch (SqlError failure) {
      if (failure.state() != SqlState.DATA_CORRUPTED) {
        throw failure;
      }
      onDamage.run();
      throw failure.hint("No rows are lost. The index is built again when it is next used.");
    }
  }

  private static byte[] encode(Entries entries, Batch rows) {
    var out = new ByteOutput(rows.rowCount());
    out.writeUnsigned(rows.rowCount());
    for (int column = 0; column < entries.types().size(); column++) {
      SqlType type = entries.types().get(column);
      // Sorted numbers pack well, and choosing for each small page would cost more than the sort.
      List<ColumnEncoding> chain =
          ColumnEncoding.BITPACK.suits(type.kind()) ? List.of(ColumnEncoding.BITPACK) : List.of();
      out.writeSized(
          BlockCodec.encode(
              DenseColumn.of(type, rows.column(column), rows.rowCount()), Compression.LOW, chain));
    }
    return out.toArray();
  }

  private Batch decode(ByteInput in) {
    int rowCount = in.readCount(RowGroup.MAX_ROWS * 1024);
    return new Batch(
        rowCount,
        entries.types().stream()
            .map(type -> BlockCodec.decode(in.readSized(), type, rowCount))
            .toList());
  }
}
