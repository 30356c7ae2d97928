package skein.storage.part;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import skein.core.catalog.Column;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.vector.Vector;

/// One row group of a part.
abstract sealed class PartGroup implements RowGroup {
  final Part part;
  final int group;
  private final Footer footer;
  private final int rowCount;

  private PartGroup(Part part, int group) {
    this.part = part;
    this.group = group;
    footer = part.footer();
    rowCount = footer.groups().get(group).rowCount();
  }

  @Override
  public final int rowCount() {
    return rowCount;
  }

  @Override
  public final Bounds bounds(Column column) {
    return footer.bounds(group, column.id());
  }

  /// For scans.
  static final class Cached extends PartGroup {
    private final BlockCache cache;

    Cached(Part part, int group, BlockCache cache) {
      super(part, group);
      this.cache = cache;
    }

    @Override
    public Block read(Column column) {
      BlockKey key = key(column);
      Block cached = cache.find(key);
      return cached != null ? cached : requireNonNull(load(List.of(column)).get(key));
    }

    @Override
    public void prefetch(List<Column> columns) {
      if (part.file().cold() != null) {
        var _ = load(columns);
      }
    }

    private Map<BlockKey, Block> load(List<Column> columns) {
      var wanted = new LinkedHashMap<BlockKey, Column>();
      columns.forEach(column -> wanted.put(key(column), column));
      return cache.load(
          List.copyOf(wanted.keySet()),
          missing -> {
            wanted.keySet().retainAll(missing);
            Iterator<Vector> vectors = part.read(group, List.copyOf(wanted.values())).iterator();
            var blocks = new HashMap<BlockKey, Block>();
            wanted.keySet().forEach(key -> blocks.put(key, Block.of(vectors.next(), rowCount())));
            return blocks;
          });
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
    public Block read(Column column) {
      Vector vector = prefetched.remove(column.id());
      return Block.of(
          vector != null ? vector : part.read(group, List.of(column)).getFirst(), rowCount());
    }

    @Override
    public void prefetch(List<Column> columns) {
      if (part.file().cold() != null) {
        Iterator<Vector> vectors = part.read(group, columns).iterator();
        columns.forEach(column -> prefetched.put(column.id(), vectors.next()));
      }
    }
  }
}
