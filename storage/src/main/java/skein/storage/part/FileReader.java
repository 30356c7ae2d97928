package skein.storage.part;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import skein.core.catalog.Column;
import skein.engine.block.Block;
import skein.engine.vector.Vector;
import skein.storage.disk.Checksum;
import skein.storage.disk.ShardDirectory;
import skein.storage.encoding.BlockCodec;
import skein.storage.rowid.RowIds;

/// Reads the blocks of a local part file, each checked against the checksum in the footer.
record FileReader(ShardDirectory directory, String name, Footer footer) implements PartReader {
  @Override
  public List<Vector> read(int group, List<Column> columns) {
    return columns.stream().map(column -> read(group, column)).toList();
  }

  /// The block of one of the table's own columns, left packed if its encoding allows.
  Block open(int group, Column column, Function<Vector, Block> toBlock) {
    return BlockCodec.open(checkedBytes(group, column), column.type(), rowCount(group), toBlock);
  }

  private Vector read(int group, Column column) {
    Footer.BlockEntry block = entry(group, column);
    if (column.id() == Column.ROW_ID.id() && block.length() == 0) {
      return RowIds.consecutive(requireNonNull(block.bounds().min()).asLong(), rowCount(group));
    }
    return BlockCodec.decode(checkedBytes(group, column), column.type(), rowCount(group));
  }

  private byte[] checkedBytes(int group, Column column) {
    Footer.BlockEntry block = entry(group, column);
    byte[] bytes = directory.read(name, block.offset(), block.length());
    if (Checksum.of(bytes) != block.checksum()) {
      throw directory
          .damaged(name, "the block at byte " + block.offset() + " does not match its checksum")
          .context("row group %d of column \"%s\"", group, column.name());
    }
    return bytes;
  }

  private Footer.BlockEntry entry(int group, Column column) {
    return footer.groups().get(group).blocks().get(footer.layout().indexOf(column.id()));
  }

  private int rowCount(int group) {
    return footer.groups().get(group).rowCount();
  }
}
