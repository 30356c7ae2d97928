package skein.cluster;

import static com.google.common.base.Preconditions.checkState;

import java.util.Set;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Catalog;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A transaction whose rows are durable wherever it wrote, ready for its commit.
///
/// @param snapshot against which its rows were routed; it pins the epochs of the shards
/// @param segments those that hold some of its rows
/// @param tableIds the tables without partitions that got rows
public record Prepared(
    String transaction, Snapshot snapshot, Set<Integer> segments, Set<Long> tableIds) {
  /// Fails with 40001 if what has happened since the snapshot rules the commit out.
  void validate(ClusterView now, CatalogEdit edit) {
    for (int segment : segments) {
      if (!now.shardMap().shardsOf(segment).equals(snapshot.shardMap().shardsOf(segment))) {
        throw conflict("segment " + segment + " restarted");
      }
    }
    Set<Long> created = edit.relationIds();
    for (long tableId : tableIds) {
      if (snapshot.catalog().relation(tableId) instanceof Table table) {
        validate(table, now.catalog());
      } else {
        checkState(created.contains(tableId), "table %s is written but not created", tableId);
      }
    }
  }

  private void validate(Table table, Catalog now) {
    if (now.relation(table.id()) == null) {
      throw conflict("table " + table.name() + " was dropped");
    }
    if (table.parent() != null
        && snapshot.catalog().relation(table.parent().tableId()) instanceof Table parent) {
      // Rows that went to a default partition may belong in a sibling that is new.
      if (table.parent().bound() instanceof PartitionBound.Default
          && now.partitions(parent).stream()
              .anyMatch(sibling -> snapshot.catalog().relation(sibling.id()) == null)) {
        throw conflict("table " + parent.name() + " got a new partition");
      }
      validate(parent, now);
    }
  }

  private static SqlError conflict(String event) {
    return SqlError.of(
            SqlState.SERIALIZATION_FAILURE, "could not commit, because %s meanwhile", event)
        .hint("Nothing was written. Run the statement again.");
  }
}
