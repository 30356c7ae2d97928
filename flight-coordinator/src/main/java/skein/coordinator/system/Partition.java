package skein.coordinator.system;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import skein.core.catalog.Catalog;
import skein.core.catalog.Distribution;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.segment.client.ShardTable;
import skein.storage.TableInfo;

/// A table that holds rows, with what each shard has of it.
///
/// @param root the topmost table above `leaf`, or `leaf` itself
record Partition(Table root, Table leaf, List<ShardTable> shares) {
  /// All of the catalog's, by name. What shards still hold of dropped tables is left out.
  static List<Partition> all(Catalog catalog, List<ShardTable> stored) {
    ListMultimap<Long, ShardTable> sharesByTable =
        Multimaps.index(stored, share -> share.table().tableId());
    var partitions = new ArrayList<Partition>();
    for (Relation relation : catalog.relations()) {
      if (relation instanceof Table root && root.parent() == null) {
        for (Table leaf : catalog.leaves(root)) {
          partitions.add(new Partition(root, leaf, sharesByTable.get(leaf.id())));
        }
      }
    }
    partitions.sort(
        Comparator.comparing((Partition partition) -> partition.root.name().toString())
            .thenComparing(partition -> partition.leaf.name().name()));
    return partitions;
  }

  long rowCount() {
    return count(TableInfo::rowCount);
  }

  /// Those that no vacuum has removed yet.
  long deletedRows() {
    return count(TableInfo::deletedRows);
  }

  long stashRows() {
    return count(TableInfo::stashRows);
  }

  /// The copies of a replicated table count once.
  private long count(ToLongFunction<TableInfo> rows) {
    LongStream counts = shares.stream().map(ShardTable::table).mapToLong(rows);
    return leaf.distribution() instanceof Distribution.Replicated
        ? counts.max().orElse(0)
        : counts.sum();
  }

  long localBytes() {
    return shares.stream().mapToLong(share -> share.table().localBytes()).sum();
  }

  long coldBytes() {
    return shares.stream().mapToLong(share -> share.table().coldBytes()).sum();
  }

  String tablespace() {
    return Objects.requireNonNullElse(leaf.tablespace(), Tablespace.LOCAL);
  }

  /// Where the rows are; for a partition without rows, where they are meant to be.
  String tier() {
    boolean hot = localBytes() > 0;
    boolean cold = coldBytes() > 0 || (!hot && leaf.tablespace() != null);
    if (!cold) {
      return "hot";
    }
    return hot ? "mixed" : "cold";
  }
}
