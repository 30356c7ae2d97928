package skein.segment.dispatch;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import skein.cluster.Prepared;
import skein.cluster.ShardMap;
import skein.cluster.Snapshot;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.Relation;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.LockRequest;

/// What a coordinator knows of one transaction's rows, locks and reads. Any thread may call.
final class Holdings {
  /// @param catalog the committed one, when `command` first changed rows of a table
  private record FirstWrite(int command, Catalog catalog) {}

  private final Map<Integer, ShardMap> epochs = new TreeMap<>();
  private final Set<Integer> segmentsWithRows = new TreeSet<>();

  /// By the command that took each.
  private final Map<LockRequest, Integer> locks = new HashMap<>();

  private final Map<Long, FirstWrite> written = new HashMap<>();
  private final Map<Long, Long> writtenRows = new HashMap<>();

  /// The timestamps at which topmost tables were first read. A rollback leaves these, since the
  /// client has seen the rows.
  private final Map<Long, Long> read = new HashMap<>();

  /// The relations that only this transaction's catalog had when it used them.
  private final Set<Long> ownRelations = new HashSet<>();

  private long seenCatalogVersion;
  private @Nullable Integer anchor;

  synchronized void see(Snapshot snapshot) {
    Catalog own = snapshot.catalog();
    Catalog committed = snapshot.committedCatalog();
    if (own.version() != committed.version() && own.version() != seenCatalogVersion) {
      seenCatalogVersion = own.version();
      own.relations().stream()
          .map(Relation::id)
          .filter(id -> committed.relation(id) == null)
          .forEach(ownRelations::add);
    }
  }

  synchronized Set<Long> ownRelations() {
    return Set.copyOf(ownRelations);
  }

  /// Called before a segment is asked for what it may then hold until the transaction ends.
  synchronized void involve(int segment, ShardMap shardMap) {
    epochs.putIfAbsent(segment, shardMap);
  }

  synchronized Set<Integer> segments() {
    return Set.copyOf(epochs.keySet());
  }

  synchronized List<Integer> segmentsWithRows() {
    return List.copyOf(segmentsWithRows);
  }

  /// Fails with 40001 if a segment has restarted, and so has lost what the transaction had there.
  synchronized void checkEpochs(ShardMap now) {
    epochs.forEach(
        (segment, then) -> {
          if (!now.hasEpochsOf(then, segment)) {
            throw SqlError.of(
                    SqlState.SERIALIZATION_FAILURE,
                    "segment %d has restarted since the transaction began",
                    segment)
                .hint("Roll the transaction back, and run it again.");
          }
        });
  }

  /// The segment that holds all weak locks of the transaction. Were they spread, it could deadlock
  /// with one who is taking a strong lock from segment to segment.
  synchronized int anchor(int preferred) {
    if (anchor == null) {
      anchor = preferred;
    }
    return anchor;
  }

  synchronized List<LockRequest> missing(Collection<LockRequest> wanted) {
    return wanted.stream().filter(lock -> !locks.containsKey(lock)).toList();
  }

  synchronized void locked(Collection<LockRequest> taken, int command) {
    taken.forEach(lock -> locks.putIfAbsent(lock, command));
  }

  synchronized boolean isFirstToWrite(int command) {
    return locks.entrySet().stream()
        .noneMatch(
            held -> held.getValue() < command && held.getKey().mode() != LockMode.ACCESS_SHARE);
  }

  synchronized void read(Collection<LockRequest> planLocks, long timestamp) {
    for (LockRequest lock : planLocks) {
      if (lock.mode() == LockMode.ACCESS_SHARE) {
        read.putIfAbsent(lock.topmostId(), timestamp);
      }
    }
  }

  synchronized void wrote(int segment, Map<Long, Long> rowsByLeaf, int command, Catalog committed) {
    rowsByLeaf.forEach(
        (leafId, rows) -> {
          segmentsWithRows.add(segment);
          written.putIfAbsent(leafId, new FirstWrite(command, committed));
          writtenRows.merge(leafId, rows, Long::sum);
        });
  }

  synchronized Map<Long, Long> writtenRows() {
    return Map.copyOf(writtenRows);
  }

  synchronized void rollBack(int firstCommand) {
    locks.values().removeIf(command -> command >= firstCommand);
    written.values().removeIf(first -> first.command() >= firstCommand);
    writtenRows.keySet().retainAll(written.keySet());
    if (written.isEmpty()) {
      segmentsWithRows.clear();
    }
  }

  synchronized Prepared prepared(String transaction, boolean serializable) {
    var stamped = new HashSet<Long>();
    boolean redefines =
        locks.keySet().stream().anyMatch(lock -> lock.purpose() == LockRequest.Purpose.REDEFINE);
    for (LockRequest lock : locks.keySet()) {
      // An attached table gives its rows to a parent of which only the set of partitions is locked.
      boolean mayHaveAttached = lock.mode() == LockMode.SHARE_UPDATE_EXCLUSIVE && redefines;
      boolean mayHaveWritten = lock.mode() == LockMode.ROW_EXCLUSIVE && !written.isEmpty();
      if (mayHaveWritten || mayHaveAttached || lock.purpose() == LockRequest.Purpose.REDEFINE) {
        stamped.add(lock.topmostId());
      }
    }
    return new Prepared(
        transaction,
        Map.copyOf(epochs),
        Map.copyOf(Maps.transformValues(written, FirstWrite::catalog)),
        stamped,
        serializable ? Map.copyOf(read) : Map.of());
  }
}
