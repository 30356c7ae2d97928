package skein.storage.part;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;
import skein.storage.disk.Checksum;
import skein.storage.disk.ShardDirectory;
import skein.storage.encoding.ByteInput;
import skein.storage.encoding.DenseColumn;
import skein.storage.encoding.RowPages;

/// Reads the pages of a row-major part file, each checked against the checksum in the footer.
final class PageReader implements PartReader {
  private final ShardDirectory directory;
  private final String name;
  private final Footer footer;
  private final RowPages codec;

  PageReader(ShardDirectory directory, String name, Footer footer) {
    this.directory = directory;
    this.name = name;
    this.footer = footer;
    this.codec = footer.layout().rowPages();
  }

  @Override
  public List<Vector> read(int group, List<Column> columns) {
    Footer.Group entry = footer.groups().get(group);
    var vectors = new ArrayList<Vector>();
    for (Vector decoded : decode(entry.pages(), columns).columns()) {
      // This leaves each repeated string in the pool once.
      vectors.add(
          DenseColumn.of(columns.get(vectors.size()).type(), decoded, entry.rowCount()).toVector());
    }
    return vectors;
  }

  /// The values of some rows, from only the pages that hold them.
  List<Vector> read(int group, List<Column> columns, int[] rows) {
    var picked = new BatchBuilder(Lists.transform(columns, Column::type), rows.length);
    List<Footer.PageEntry> pages = footer.groups().get(group).pages();
    for (int next = 0; next < rows.length && !columns.isEmpty(); ) {
      int found =
          Collections.binarySearch(Lists.transform(pages, Footer.PageEntry::firstRow), rows[next]);
      Footer.PageEntry page = pages.get(found >= 0 ? found : -found - 2);
      Batch decoded = decode(List.of(page), columns);
      do {
        int row = rows[next++] - page.firstRow();
        picked.append(decoded, row, row + 1);
      } while (next < rows.length
          && rows[next] >= page.firstRow()
          && rows[next] < page.firstRow() + page.rowCount());
    }
    return picked.build().columns();
  }

  /// @param pages neighbors in the file
  private Batch decode(List<Footer.PageEntry> pages, List<Column> columns) {
    int rowCount = pages.stream().mapToInt(Footer.PageEntry::rowCount).sum();
    @Nullable VectorBuilder[] byField = new VectorBuilder[footer.layout().fields().size()];
    var builders = new ArrayList<VectorBuilder>();
    for (Column column : columns) {
      builders.add(new VectorBuilder(column.type(), rowCount));
      byField[footer.layout().indexOf(column.id())] = builders.getLast();
    }
    long start = pages.getFirst().offset();
    long end = pages.getLast().offset() + pages.getLast().length();
    var all = new ByteInput(directory.read(name, start, Math.toIntExact(end - start)));
    for (Footer.PageEntry page : pages) {
      byte[] bytes = all.read(page.length());
      if (Checksum.of(bytes) != page.checksum()) {
        throw directory.damaged(
            name, "the page at byte " + page.offset() + " does not match its checksum");
      }
      codec.decode(new RowPages.Page(page.rowCount(), bytes), byField);
    }
    return new Batch(rowCount, builders.stream().map(VectorBuilder::build).toList());
  }
}
