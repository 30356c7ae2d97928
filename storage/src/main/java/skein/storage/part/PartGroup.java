package skein.storage.part;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.value.Int128;
import skein.engine.block.Block;
import skein.engine.vector.FixedVector;
import skein.engine.vector.ValueRange;
import skein.engine.vector.Vector;

/// One row group of a part.
abstract sealed class PartGroup extends StoredGroup {
  private static final int FEW_PAGES = 4;

  final Part part;
  final int group;
  private final Layout layout;
  private final Footer.Group entry;

  private PartGroup(Part part, int group) {
    this.part = part;
    this.group = group;
    layout = part.footer().layout();
    entry = part.footer().groups().get(group);
  }

  @Override
  public final Layout layout() {
    return layout;
  }

  @Override
  public final int rowCount() {
    return entry.rowCount();
  }

  @Override
  protected final Bounds storedBounds(int field) {
    return entry.blocks().get(field).bounds();
  }

  @Override
  protected final Vector readStored(Column column, int[] rows) {
    if (column.id() == Column.ROW_ID.id()
        && entry.blocks().get(layout.indexOf(column.id())).length() == 0) {
      long first = min(column);
      var ids = new long[rows.length];
      Arrays.setAll(ids, index -> first + rows[index]);
      return FixedVector.of(ids);
    }
    return super.readStored(column, rows);
  }

  /// A row-major part reads only the pages that hold the rows, unless those are many or a scan has
  /// left the columns in the cache.
  @Override
  public final List<Vector> read(List<Column> columns, int[] rows) {
    PageReader pages = part.pageReader();
    List<Column> own = pages == null ? List.of() : ownStored(columns);
    if (pages == null
        || rows.length > Math.max(FEW_PAGES, entry.pages().size() / 4)
        || own.stream().allMatch(this::isCached)) {
      return super.read(columns, rows);
    }
    List<Vector> fetched = pages.read(group, own, rows);
    return columns.stream()
        .map(column -> own.contains(column) ? fetched.get(own.indexOf(column)) : read(column, rows))
        .toList();
  }

  @Override
  public final void prefetch(List<Column> columns) {
    if (part.isCold() || layout.orientation() == Table.Orientation.ROW) {
      List<Column> together = ownStored(columns);
      if (!together.isEmpty()) {
        fetch(together);
      }
    }
  }

  private List<Column> ownStored(List<Column> columns) {
    return columns.stream()
        .filter(column -> column.id() >= 0 && stores(column))
        .distinct()
        .toList();
  }

  final Block toBlock(Column column, Vector values) {
    if (values instanceof FixedVector numbers
        && Summaries.isOrderedAsLongs(column.type(), numbers)
        && bounds(column) instanceof Bounds(Int128(_, long min), Int128(_, long max), _)) {
      return Block.of(numbers, rowCount(), ValueRange.between(min, max));
    }
    return Block.of(values, rowCount());
  }

  /// Reads columns that cost less together: those of a cold object, or of pages.
  abstract void fetch(List<Column> columns);

  abstract boolean isCached(Column column);

  /// For scans.
  static final class Cached extends PartGroup {
    private final BlockCache cache;

    Cached(Part part, int group, BlockCache cache) {
      super(part, group);
      this.cache = cache;
    }

    @Override
    protected Block readStored(Column column) {
      BlockKey key = key(column);
      Block cached = cache.use(key, packed -> toBlock(column, packed.toVector()));
      return cached != null ? cached : requireNonNull(load(List.of(column)).get(key));
    }

    @Override
    void fetch(List<Column> columns) {
      var _ = load(columns);
    }

    @Override
    boolean isCached(Column column) {
      return cache.has(key(column));
    }

    private Map<BlockKey, Block> load(List<Column> columns) {
      var wanted = new LinkedHashMap<BlockKey, Column>();
      columns.forEach(column -> wanted.put(key(column), column));
      return cache.load(
          List.copyOf(wanted.keySet()),
          missing -> {
            wanted.keySet().retainAll(missing);
            Iterator<Block> read = readBlocks(List.copyOf(wanted.values())).iterator();
            var blocks = new HashMap<BlockKey, Block>();
            wanted.keySet().forEach(key -> blocks.put(key, read.next()));
            return blocks;
          });
    }

    /// A block that enters a full cache is likely to leave it unused, so it is not worth decoding.
    private List<Block> readBlocks(List<Column> columns) {
      FileReader file = part.fileReader();
      if (file != null && columns.getFirst().id() >= 0 && cache.isFull()) {
        return columns.stream()
            .map(column -> file.open(group, column, values -> toBlock(column, values)))
            .toList();
      }
      return Streams.zip(columns.stream(), part.read(group, columns).stream(), this::toBlock)
          .toList();
    }

    private BlockKey key(Column column) {
      return new BlockKey(part, group, column.id());
    }
  }

  /// For one pass that should not push other blocks out of the cache.
  static final class Uncached extends PartGroup {
    /// Each is kept until it is read.
    private final Map<Integer, Vector> prefetched = new ConcurrentHashMap<>();

    Uncached(Part part, int group) {
      super(part, group);
    }

    @Override
    public Vector vector(Column column) {
      if (!stores(column)) {
        return super.vector(column);
      }
      Vector vector = prefetched.remove(column.id());
      return vector != null ? vector : part.read(group, List.of(column)).getFirst();
    }

    @Override
    boolean isCached(Column column) {
      return false;
    }

    @Override
    protected Block readStored(Column column) {
      return toBlock(column, vector(column));
    }

    @Override
    void fetch(List<Column> columns) {
      Iterator<Vector> vectors = part.read(group, columns).iterator();
      columns.forEach(column -> prefetched.put(column.id(), vectors.next()));
    }
  }
}
