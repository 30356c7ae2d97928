package skein.storage.rewrite;

import com.google.common.base.Suppliers;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import skein.storage.part.Part;
import skein.storage.part.StoredRows;
import skein.storage.rowid.RowIdSet;
import skein.storage.rowid.RowMarks;
import skein.storage.state.Pinned;
import skein.storage.state.TableState;

/// Tells which parts have many rows that no snapshot sees. Counting them reads row ids, so a part
/// is counted again only when its table has had enough deletes to change the answer.
public final class DeadRows {
  /// @param settledCount the table's [RowMarks#settledCount] at the time
  private record Count(long rows, long settledCount) {}

  private final Map<Part, Count> counts = Collections.synchronizedMap(new WeakHashMap<>());

  /// A test of whether a part of `table` has dead rows, and they are at least `share` of all.
  public Predicate<Part> reach(Pinned table, double share) {
    RowMarks deletes = table.committed().deletes();
    Supplier<RowIdSet> dead = Suppliers.memoize(() -> deletes.at(table.floor()));
    return part -> {
      double wanted = Math.max(1, share * part.rowCount());
      Count known = counts.get(part);
      if (deletes.all().isEmpty()
          || (known != null
              && known.rows() + deletes.settledCount() - known.settledCount() < wanted)) {
        return false;
      }
      if (known == null || known.settledCount() != deletes.settledCount()) {
        known = new Count(count(part, dead.get()), deletes.settledCount());
        counts.put(part, known);
      }
      return known.rows() >= wanted;
    };
  }

  /// How many stashed rows are dead.
  public static long inStash(TableState table, long floor) {
    if (table.stash().isEmpty()) {
      return 0;
    }
    RowIdSet dead = table.deletes().at(floor);
    return table.stash().stream().mapToLong(run -> count(run, dead)).sum();
  }

  private static long count(StoredRows rows, RowIdSet dead) {
    return rows.uncachedGroups().stream().mapToLong(group -> group.countIn(dead)).sum();
  }
}
