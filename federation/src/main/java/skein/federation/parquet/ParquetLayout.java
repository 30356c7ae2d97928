package skein.federation.parquet;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import skein.core.error.SqlError;

/// Where the columns of an object are. As bytes, all big-endian:
///
/// ```
/// u8 version = 1, i64 size of the object, i32 columns, i32 row groups
/// for each column:    i32 id
/// for each row group: i32 rows, and for each column: i64 offset, i32 length, i32 CRC32C
/// ```
public record ParquetLayout(long sizeBytes, List<Integer> columnIds, List<Group> groups) {
  private static final int VERSION = 1;

  /// @param extents in the order of the column ids
  public record Group(int rowCount, List<Extent> extents) {}

  /// The bytes of one column in one row group: a chunk, or an interval's three.
  ///
  /// @param checksum covers what Parquet's own checksums do not: the page headers, and that this is
  ///   the object that was written
  public record Extent(long offset, int length, int checksum) {
    long end() {
      return offset + length;
    }

    static int checksum(ByteBuffer bytes) {
      var crc = new CRC32C();
      crc.update(bytes.duplicate());
      return (int) crc.getValue();
    }
  }

  public byte[] toBytes() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeByte(VERSION);
    out.writeLong(sizeBytes);
    out.writeInt(columnIds.size());
    out.writeInt(groups.size());
    columnIds.forEach(out::writeInt);
    for (Group group : groups) {
      out.writeInt(group.rowCount());
      for (Extent extent : group.extents()) {
        out.writeLong(extent.offset());
        out.writeInt(extent.length());
        out.writeInt(extent.checksum());
      }
    }
    return out.toByteArray();
  }

  public static ParquetLayout fromBytes(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int version = in.get();
    if (version != VERSION) {
      throw SqlError.unsupported("version " + version + " of the layout of a cold part")
          .hint("A newer release of Skein wrote it.");
    }
    long sizeBytes = in.getLong();
    int columnCount = in.getInt();
    int groupCount = in.getInt();
    List<Integer> ids = repeat(columnCount, in::getInt);
    Supplier<Extent> extent = () -> new Extent(in.getLong(), in.getInt(), in.getInt());
    return new ParquetLayout(
        sizeBytes,
        ids,
        repeat(groupCount, () -> new Group(in.getInt(), repeat(columnCount, extent))));
  }

  private static <T> List<T> repeat(int count, Supplier<T> next) {
    return Stream.generate(next).limit(count).toList();
  }
}
