package skein.storage.part;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.engine.vector.Vector;
import skein.storage.index.IndexFiles;
import skein.storage.index.IndexKey;
import skein.storage.index.RowIndex;
import skein.storage.index.Searchable;

/// A part, hot or cold. It lives while it is pinned: once by its owner, who is the shard's state in
/// the end, and once by each read. The last release deletes its files and drops its cached blocks.
///
/// The footer is read at first use, so that opening a shard is quick and a damaged part fails only
/// those who need it.
public final class Part implements StoredRows {
  private final PartDirectory parts;
  private final PartFile file;
  private final AtomicInteger pins = new AtomicInteger(1);
  private final IndexFiles indexes;
  private final Supplier<Footer> footer;
  private final Supplier<PartReader> values;
  private final Supplier<List<StoredGroup>> groups;
  private final Supplier<TableStatistics> statistics;
  private volatile boolean wasScanned;

  Part(PartDirectory parts, PartFile file) {
    this.parts = parts;
    this.file = file;
    ColdObject cold = file.cold();
    indexes =
        new IndexFiles(
            parts.directory(),
            parts.indexCache(),
            file.id(),
            file.footerChecksum(),
            this::uncachedGroups);
    footer = Suppliers.memoize(() -> Footer.read(parts.directory(), file));
    values = Suppliers.memoize(() -> cold == null ? hotReader() : parts.coldOpener().open(cold));
    groups = Suppliers.memoize(this::makeGroups);
    statistics = Suppliers.memoize(this::makeStatistics);
  }

  public PartFile file() {
    return file;
  }

  /// Unique within the shard.
  public long id() {
    return file.id();
  }

  public boolean isCold() {
    return file.cold() != null;
  }

  @Override
  public long rowCount() {
    return file.rowCount();
  }

  @Override
  public Layout layout() {
    return footer().layout();
  }

  public TableStatistics statistics() {
    return statistics.get();
  }

  @Override
  public List<StoredGroup> groups() {
    return groups.get();
  }

  @Override
  public List<StoredGroup> uncachedGroups() {
    return IntStream.range(0, file.groupCount())
        .<StoredGroup>mapToObj(group -> new PartGroup.Uncached(this, group))
        .toList();
  }

  public IndexFiles indexes() {
    return indexes;
  }

  @Override
  public Searchable searchable(IndexKey key) {
    return index(key);
  }

  @Override
  public RowIndex index(IndexKey key) {
    return indexes.get(key);
  }

  /// Only while someone else is known to hold a pin.
  public void pin() {
    pins.incrementAndGet();
  }

  public void release() {
    if (pins.decrementAndGet() == 0) {
      evict();
      indexes.retainOnly(List.of());
      parts.remove(this);
    }
  }

  /// Drops the part's blocks and index pages from the caches.
  public void evict() {
    indexes.evict();
    if (wasScanned) {
      var keys = new ArrayList<BlockKey>();
      for (int group = 0; group < file.groupCount(); group++) {
        for (Layout.Field field : layout().fields()) {
          keys.add(new BlockKey(this, group, field.id()));
        }
      }
      parts.cache().evict(keys);
    }
  }

  Footer footer() {
    return footer.get();
  }

  /// @param columns stored ones: some of the table's own, or one hidden column
  List<Vector> read(int group, List<Column> columns) {
    return (columns.getFirst().id() < 0 ? localReader() : values.get()).read(group, columns);
  }

  /// Null unless the part is columnar and hot.
  @Nullable FileReader fileReader() {
    return !isCold() && values.get() instanceof FileReader file ? file : null;
  }

  /// Null unless the part is row-major and hot.
  @Nullable PageReader pageReader() {
    return !isCold() && values.get() instanceof PageReader pages ? pages : null;
  }

  private PartReader hotReader() {
    return switch (layout().orientation()) {
      case COLUMN -> localReader();
      case ROW -> new PageReader(parts.directory(), PartFile.name(file.id()), footer());
    };
  }

  private PartReader localReader() {
    return new FileReader(parts.directory(), PartFile.name(file.id()), footer());
  }

  private List<StoredGroup> makeGroups() {
    List<StoredGroup> made =
        IntStream.range(0, file.groupCount())
            .<StoredGroup>mapToObj(group -> new PartGroup.Cached(this, group, parts.cache()))
            .toList();
    wasScanned = true;
    return made;
  }

  private TableStatistics makeStatistics() {
    var columns = new TreeMap<Integer, ColumnStatistics>();
    layout().columns().forEach(column -> columns.put(column.id(), footer().statistics(column)));
    return new TableStatistics(file.rowCount(), Collections.unmodifiableMap(columns));
  }
}
