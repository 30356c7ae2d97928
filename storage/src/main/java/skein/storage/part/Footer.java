package skein.storage.part;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.Compression;
import skein.core.json.Json;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.block.RowGroup;
import skein.engine.block.RowGroup.Bounds;
import skein.storage.disk.Checksum;
import skein.storage.disk.ShardDirectory;
import skein.storage.encoding.ByteInput;
import skein.storage.encoding.ByteOutput;
import skein.storage.encoding.Compressor;

/// The end of a part file: where each block is, and what is known about its values.
///
/// @param sketches one for each field of the layout, as are the blocks of a group
record Footer(Layout layout, List<Group> groups, List<byte[]> sketches) {
  /// The footer's length and checksum, the format's version and the magic number.
  static final int TRAILER_BYTES = 16;

  private static final int VERSION = 1;
  private static final int MAGIC = 0x54504B53; // "SKPT"

  private static final int UNKNOWN = 0;
  private static final int NARROW = 1;
  private static final int WIDE = 2;
  private static final int STRING = 3;

  /// @param pages hold the table's own columns if the part is row-major and hot; otherwise empty
  record Group(int rowCount, List<BlockEntry> blocks, List<PageEntry> pages) {}

  record PageEntry(long offset, int length, int checksum, int firstRow, int rowCount) {}

  /// @param length 0 if the values are in pages or a cold object, or are consecutive row ids
  record BlockEntry(long offset, int length, int checksum, Bounds bounds) {}

  byte[] encode() {
    var out = new ByteOutput(1024);
    out.writeSized(Json.write(layout));
    out.writeUnsigned(groups.size());
    for (Group group : groups) {
      out.writeUnsigned(group.rowCount());
      for (BlockEntry block : group.blocks()) {
        out.writeUnsigned(block.length());
        out.writeInt(block.checksum());
        out.writeUnsigned(block.bounds().nullCount());
        writeLimit(block.bounds().min(), out);
        writeLimit(block.bounds().max(), out);
      }
      out.writeUnsigned(group.pages().size());
      for (PageEntry page : group.pages()) {
        out.writeUnsigned(page.length());
        out.writeInt(page.checksum());
        out.writeUnsigned(page.rowCount());
      }
    }
    sketches.forEach(out::writeSized);
    return Compressor.compress(out, Compression.MIDDLE);
  }

  static byte[] trailer(PartFile file) {
    var out = new ByteOutput(TRAILER_BYTES);
    IntStream.of(file.footerBytes(), file.footerChecksum(), VERSION, MAGIC).forEach(out::writeInt);
    return out.toArray();
  }

  static Footer read(ShardDirectory directory, PartFile file) {
    String name = PartFile.name(file.id());
    int length = file.footerBytes() + TRAILER_BYTES;
    var tail = new ByteInput(directory.read(name, file.fileBytes() - length, length));
    byte[] footer = tail.read(file.footerBytes());
    boolean matchesLog = tail.readInt() == footer.length && tail.readInt() == file.footerChecksum();
    if (!matchesLog || Checksum.of(footer) != file.footerChecksum()) {
      throw directory.damaged(name, "its footer does not match its checksum");
    }
    int version = tail.readInt();
    if (tail.readInt() != MAGIC) {
      throw directory.damaged(name, "it does not end like a part");
    }
    if (version != VERSION) {
      throw directory.unknownVersion(name, version, VERSION);
    }
    return decode(Compressor.decompress(footer));
  }

  private static Footer decode(ByteInput in) {
    Layout layout = Json.read(in.readSized(), Layout.class);
    var groups = new ArrayList<Group>();
    long offset = 0;
    for (int remaining = in.readCount(in.remaining()); remaining > 0; remaining--) {
      int rowCount = in.readCount(RowGroup.MAX_ROWS);
      var blocks = new ArrayList<BlockEntry>();
      while (blocks.size() < layout.fields().size()) {
        int length = in.readCount(Integer.MAX_VALUE);
        int checksum = in.readInt();
        int nullCount = in.readCount(rowCount);
        var bounds = new Bounds(readLimit(in), readLimit(in), nullCount);
        blocks.add(new BlockEntry(offset, length, checksum, bounds));
        offset += length;
      }
      var pages = new PageEntry[in.readCount(rowCount)];
      for (int page = 0, firstRow = 0; page < pages.length; page++) {
        pages[page] =
            new PageEntry(
                offset,
                in.readCount(Integer.MAX_VALUE),
                in.readInt(),
                firstRow,
                in.readCount(rowCount));
        offset += pages[page].length();
        firstRow += pages[page].rowCount();
      }
      groups.add(new Group(rowCount, blocks, List.of(pages)));
    }
    var sketches = new ArrayList<byte[]>();
    while (sketches.size() < layout.fields().size()) {
      sketches.add(in.readSized());
    }
    return new Footer(layout, groups, sketches);
  }

  private static void writeLimit(@Nullable Datum limit, ByteOutput out) {
    switch (limit) {
      case null -> out.writeByte(UNKNOWN);
      case Int128 number when number.fitsLong() -> {
        out.writeByte(NARROW);
        out.writeSigned(number.low());
      }
      case Int128(long high, long low) -> {
        out.writeByte(WIDE);
        out.writeSigned(high);
        out.writeSigned(low);
      }
      case Bytes string -> {
        out.writeByte(STRING);
        out.writeSized(string.toArray());
      }
    }
  }

  private static @Nullable Datum readLimit(ByteInput in) {
    return switch (in.readByte()) {
      case UNKNOWN -> null;
      case NARROW -> Int128.of(in.readSigned());
      case WIDE -> new Int128(in.readSigned(), in.readSigned());
      case STRING -> Bytes.of(in.readSized());
      default -> throw new IllegalArgumentException("unknown kind of limit");
    };
  }

  /// Describes all rows of one stored column.
  ColumnStatistics statistics(Column column) {
    int index = layout.indexOf(column.id());
    List<Bounds> bounds = groups.stream().map(group -> group.blocks().get(index).bounds()).toList();
    return Summaries.statistics(column.type(), bounds, sketches.get(index));
  }
}
