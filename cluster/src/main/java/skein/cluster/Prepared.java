package skein.cluster;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import skein.core.catalog.Catalog;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A transaction whose rows are durable wherever it wrote, ready for its commit.
///
/// @param epochs for each segment in which it holds rows or locks, the map when it first did
/// @param written for each table without partitions whose rows it changed, the committed catalog
///   when it first did
/// @param stamped the topmost tables above those that it wrote to or redefined
/// @param read the topmost tables that must be unchanged, each since the timestamp given; empty
///   unless the transaction is serializable
public record Prepared(
    String transaction,
    Map<Integer, ShardMap> epochs,
    Map<Long, Catalog> written,
    Set<Long> stamped,
    Map<Long, Long> read) {

  /// Fails with 40001 if what has happened since its statements rules the commit out.
  void validate(ClusterView now) {
    epochs.forEach(
        (segment, then) -> {
          if (!now.shardMap().hasEpochsOf(then, segment)) {
            throw conflict(SqlState.SERIALIZATION_FAILURE, "segment " + segment + " restarted");
          }
        });
    written.forEach(
        (tableId, then) -> {
          if (then.version() != now.catalog().version()
              && then.relation(tableId) instanceof Table table) {
            validate(table, then, now.catalog());
          }
        });
  }

  private static void validate(Table table, Catalog then, Catalog now) {
    if (now.relation(table.id()) == null) {
      throw conflict(SqlState.WRITE_CONFLICT, "table " + table.name() + " was dropped");
    }
    if (table.parent() != null && then.relation(table.parent().tableId()) instanceof Table parent) {
      // Rows that went to a default partition may belong in a sibling that is new.
      if (table.parent().bound() instanceof PartitionBound.Default
          && !bounds(then, parent).containsAll(bounds(now, parent))) {
        throw conflict(SqlState.WRITE_CONFLICT, "table " + parent.name() + " got a new partition");
      }
      validate(parent, then, now);
    }
  }

  private static Set<Table.Parent> bounds(Catalog catalog, Table parent) {
    return catalog.partitions(parent).stream()
        .map(partition -> requireNonNull(partition.parent()))
        .collect(Collectors.toSet());
  }

  private static SqlError conflict(SqlState state, String event) {
    return SqlError.of(state, "could not commit, because %s meanwhile", event)
        .hint("Nothing was written. Run the transaction again.");
  }
}
