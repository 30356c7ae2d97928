package skein.segment.shard;

import java.util.List;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.type.TypeKind;
import skein.engine.vector.Vector;

/// Finds which of some sibling partitions takes a key.
interface PartitionIndex {
  int NONE = -1;

  static PartitionIndex of(Table.Strategy strategy, TypeKind kind, List<PartitionBound> bounds) {
    return switch (strategy) {
      case RANGE, LIST -> new BoundIndex(kind, bounds);
      case HASH -> new RemainderIndex(kind, bounds);
    };
  }

  /// The position of the bound that takes the row's key, or [#NONE].
  int find(Vector keys, int row);
}
