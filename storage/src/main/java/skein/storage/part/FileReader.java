package skein.storage.part;

import static java.util.Objects.requireNonNull;

import java.util.List;
import skein.core.catalog.Column;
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

  private Vector read(int group, Column column) {
    int rowCount = footer.groups().get(group).rowCount();
    Footer.BlockEntry block =
        footer.groups().get(group).blocks().get(footer.layout().indexOf(column.id()));
    if (column.id() == Column.ROW_ID.id() && block.length() == 0) {
      return RowIds.consecutive(requireNonNull(block.bounds().min()).asLong(), rowCount);
    }
    byte[] bytes = directory.read(name, block.offset(), block.length());
    if (Checksum.of(bytes) != block.checksum()) {
      throw directory
          .damaged(name, "the block at byte " + block.offset() + " does not match its checksum")
          .context("row group %d of column \"%s\"", group, column.name());
    }
    return BlockCodec.decode(bytes, column.type(), rowCount);
  }
}
