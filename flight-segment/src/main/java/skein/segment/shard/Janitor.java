package skein.segment.shard;

import java.util.List;
import java.util.Optional;
import skein.cluster.Cluster;
import skein.cluster.catalog.RetainedObjects;
import skein.core.catalog.Table;
import skein.segment.lock.TableLocks;
import skein.storage.ShardStore;
import skein.storage.TableInfo;
import skein.tiering.ColdStorage;

/// Removes from a segment's shards what no snapshot can see any more.
public final class Janitor {
  private final Cluster cluster;
  private final RetainedObjects retained;
  private final Shards shards;
  private final ColdStorage cold;
  private final TableLocks tableLocks;

  public Janitor(
      Cluster cluster,
      RetainedObjects retained,
      Shards shards,
      ColdStorage cold,
      TableLocks tableLocks) {
    this.tableLocks = tableLocks;
    this.cluster = cluster;
    this.retained = retained;
    this.shards = shards;
    this.cold = cold;
  }

  public synchronized void dropTables() {
    // Listed before the catalog is read: a table that is created in between is then in neither.
    List<List<TableInfo>> held =
        shards.all().stream().map(shard -> shard.store().tables()).toList();
    RetainedObjects.Tables tables = retained.tables();
    long floor = Math.max(cluster.floor(), tables.since());
    shards.raiseFloor(floor);
    tableLocks.forgetFences(floor);
    for (int index = 0; index < held.size(); index++) {
      for (TableInfo table : held.get(index)) {
        ShardStore store = shards.all().get(index).store();
        List<Table> definitions = tables.definitions().get(table.tableId());
        if (definitions.isEmpty()) {
          store.dropTable(table.tableId());
        } else if (!tableLocks.mayBeRedefinedSince(tables.revision())) {
          store.retain(definitions);
        }
      }
    }
  }

  /// Empty while a definition may be changing, since rows must not be rewritten by an outdated one.
  Optional<Table> latestDefinition(long tableId) {
    RetainedObjects.Tables tables = retained.tables();
    List<Table> definitions = tables.definitions().get(tableId);
    return definitions.isEmpty() || tableLocks.mayBeRedefinedSince(tables.revision())
        ? Optional.empty()
        : Optional.of(definitions.getLast());
  }

  /// May wait long for an object store that cannot be reached.
  public void deleteColdObjects() {
    shards.all().forEach(shard -> cold.collect(shard.store()));
  }
}
