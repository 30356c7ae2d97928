package skein.storage.part;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// A part, hot or cold. It lives while it is pinned: once by the shard's state, and once by each
/// read. The last release deletes its file and drops its cached blocks.
///
/// The footer is read at first use, so that opening a shard is quick and a damaged part fails only
/// those who need it.
public final class Part implements StoredRows {
  private final PartDirectory parts;
  private final PartFile file;
  private final AtomicInteger pins = new AtomicInteger(1);
  private final Supplier<Footer> footer;
  private final Supplier<PartReader> values;
  private final Supplier<List<RowGroup>> rowGroups;
  private final Supplier<TableStatistics> statistics;
  private volatile boolean wasScanned;

  public Part(PartDirectory parts, PartFile file) {
    this.parts = parts;
    this.file = file;
    ColdObject cold = file.cold();
    footer = Suppliers.memoize(() -> Footer.read(parts.directory(), file));
    values = Suppliers.memoize(() -> cold == null ? localReader() : parts.coldOpener().open(cold));
    rowGroups = Suppliers.memoize(this::makeRowGroups);
    statistics = Suppliers.memoize(this::makeStatistics);
    parts.reserveId(file.id());
    if (cold != null) {
      parts.heldObjects().add(cold.location());
    }
  }

  public PartFile file() {
    return file;
  }

  @Override
  public long id() {
    return file.id();
  }

  @Override
  public long rowCount() {
    return file.rowCount();
  }

  @Override
  public long decodedBytes() {
    return file.decodedBytes();
  }

  @Override
  public Layout layout() {
    return footer().layout();
  }

  public TableStatistics statistics() {
    return statistics.get();
  }

  /// All rows, read through the cache.
  public List<RowGroup> rowGroups() {
    return rowGroups.get();
  }

  /// The rows that `snapshot` sees, given that it is too old to see them all.
  public List<RowGroup> rowGroupsAt(long snapshot) {
    return layout().isStamped()
        ? rowGroups().stream()
            .flatMap(group -> Stream.ofNullable(SelectedRows.visible(group, snapshot)))
            .toList()
        : List.of();
  }

  /// All rows, read past the cache.
  public List<RowGroup> uncachedRowGroups() {
    return IntStream.range(0, file.groupCount())
        .<RowGroup>mapToObj(group -> new PartGroup.Uncached(this, group))
        .toList();
  }

  @Override
  public void copyTo(Consumer<Batch> sink, long timestamp) {
    List<Column> columns = layout().columns();
    for (int group = 0; group < file.groupCount(); group++) {
      var vectors = new ArrayList<>(read(group, columns));
      vectors.add(stamps(group, timestamp));
      sink.accept(new Batch(footer().groups().get(group).rowCount(), vectors));
    }
  }

  /// Only while someone else is known to hold a pin.
  public void pin() {
    pins.incrementAndGet();
  }

  public void release() {
    if (pins.decrementAndGet() == 0) {
      evict();
      parts.directory().delete(PartFile.name(file.id()));
      if (file.cold() != null) {
        parts.heldObjects().remove(file.cold().location());
      }
    }
  }

  /// Drops the part's blocks from the cache.
  public void evict() {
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

  /// Commit timestamps are in the local file even of a cold part, so they are read on their own.
  List<Vector> read(int group, List<Column> columns) {
    boolean isStamps = columns.equals(List.of(Layout.COMMITTED_AT));
    return (isStamps ? localReader() : values.get()).read(group, columns);
  }

  Vector stamps(int group, long timestamp) {
    return layout().isStamped()
        ? read(group, List.of(Layout.COMMITTED_AT)).getFirst()
        : StoredRows.stamps(footer().groups().get(group).rowCount(), timestamp);
  }

  private PartReader localReader() {
    return new FileReader(parts.directory(), PartFile.name(file.id()), footer());
  }

  private List<RowGroup> makeRowGroups() {
    List<RowGroup> groups =
        IntStream.range(0, file.groupCount())
            .<RowGroup>mapToObj(group -> new PartGroup.Cached(this, group, parts.cache()))
            .toList();
    wasScanned = true;
    return groups;
  }

  private TableStatistics makeStatistics() {
    var columns = new TreeMap<Integer, ColumnStatistics>();
    layout().columns().forEach(column -> columns.put(column.id(), footer().statistics(column)));
    return new TableStatistics(file.rowCount(), Collections.unmodifiableMap(columns));
  }
}
