package skein.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import skein.cluster.catalog.CatalogLog;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Tells when a table was last written. A serializable transaction commits only if nothing that it
/// read has been written since, so the order of the commits is a serial order.
final class Stamps {
  /// A commit that has more tables than this to stamp, or to compare, takes all tables for them.
  static final int MAX_TABLES = 32;

  private Stamps() {}

  /// The keys that a commit touches.
  static Set<String> written(Set<Long> tableIds) {
    return tableIds.size() > MAX_TABLES ? Set.of(Keys.STAMP_OF_ALL) : keysOf(tableIds);
  }

  /// Fails with 40001 if one of the tables has been written since the timestamp given for it.
  ///
  /// @return what the commit must compare, for that to stay so
  static List<Expect> unchanged(MetaStore store, Map<Long, Long> readAt) {
    if (readAt.isEmpty()) {
      return List.of();
    }
    long oldest = Collections.min(readAt.values());
    var limits = new LinkedHashMap<String, Long>();
    if (readAt.size() > MAX_TABLES) {
      limits.put(Keys.LAST_COMMIT, oldest);
    } else {
      limits.put(Keys.STAMP_OF_ALL, oldest);
      readAt.forEach((tableId, timestamp) -> limits.put(CatalogLog.stampKey(tableId), timestamp));
    }
    Reading stamps = store.read(limits.keySet().stream().map(Query::key).toList());
    var expected = new ArrayList<Expect>();
    limits.forEach(
        (key, limit) -> {
          long stamp = Entry.revisionOf(stamps.single(expected.size()));
          if (stamp > limit) {
            throw SqlError.of(
                    SqlState.SERIALIZATION_FAILURE,
                    "could not serialize access due to read/write dependencies among transactions")
                .hint("The transaction might succeed if retried.");
          }
          expected.add(new Expect(key, stamp));
        });
    return expected;
  }

  private static Set<String> keysOf(Set<Long> tableIds) {
    return tableIds.stream().map(CatalogLog::stampKey).collect(Collectors.toSet());
  }
}
