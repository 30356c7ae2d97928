package skein.cluster.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.cluster.store.Entry;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Write;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;
import skein.core.json.Json;

/// The statistics of all tables. They are only hints, so every snapshot sees the newest.
public final class StatisticsCache {
  /// The key that moves whenever statistics are saved.
  public static final String VERSION_KEY = CatalogKeys.STATISTICS_VERSION;

  private final MetaStore store;
  private final Map<Long, TableStatistics> byTable = new ConcurrentHashMap<>();
  private long loadedRevision;
  private long catalogVersion;

  public StatisticsCache(MetaStore store) {
    this.store = store;
  }

  public TableStatistics get(long tableId) {
    return byTable.getOrDefault(tableId, TableStatistics.EMPTY);
  }

  /// Loads what was saved since the last call. One thread at a time may call.
  ///
  /// @param version the entry of [#VERSION_KEY] as of `revision`
  public void advance(long revision, @Nullable Entry version, Catalog catalog) {
    if (Entry.revisionOf(version) > loadedRevision) {
      Query changes = Query.changes(CatalogKeys.STATISTICS, loadedRevision);
      for (Entry entry : store.readAt(revision, List.of(changes)).all(0)) {
        byTable.put(
            CatalogKeys.number(CatalogKeys.STATISTICS, entry.key()),
            entry.json(TableStatistics.class));
      }
      loadedRevision = revision;
    }
    if (catalog.version() != catalogVersion) {
      byTable.keySet().removeIf(tableId -> catalog.relation(tableId) == null);
      catalogVersion = catalog.version();
    }
  }

  /// The caller holds a snapshot that has the tables, so a drop removes what is saved here.
  public void save(Map<Long, TableStatistics> statistics) {
    var writes = new ArrayList<Write>();
    statistics.forEach(
        (tableId, table) ->
            writes.add(
                Write.put(CatalogKeys.numbered(CatalogKeys.STATISTICS, tableId), fit(table))));
    for (List<Write> group : Write.inGroups(writes)) {
      store.write(Stream.concat(group.stream(), Stream.of(Write.touch(VERSION_KEY))).toList());
    }
  }

  /// The JSON of `table`, without the last columns if they would not fit one key.
  private static byte[] fit(TableStatistics table) {
    var columns = new TreeMap<>(table.columns());
    byte[] json = Json.write(table);
    int excess = json.length - CatalogLog.MAX_OBJECT_BYTES;
    if (excess <= 0) {
      return json;
    }
    while (excess > 0) {
      excess -= Json.write(columns.pollLastEntry().getValue()).length;
    }
    return Json.write(new TableStatistics(table.rowCount(), columns));
  }
}
