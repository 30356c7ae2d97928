package skein.segment.client;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.settings.Settings;

/// Asks for a lock on a table and all partitions below it.
///
/// @param path the ids from the topmost table down to the one to lock
/// @param name of the table, for messages
public record LockRequest(List<Long> path, String name, LockMode mode, Purpose purpose) {
  public enum Purpose {
    /// To keep others out, and no more.
    EXCLUDE,
    /// To change or lock rows by a plan, which must rest on the table's latest definition.
    WRITE,
    /// To change the definition, after which older plans must not write.
    REDEFINE
  }

  /// What happens if another transaction is in the way.
  public enum IfHeld {
    WAIT,
    /// With 55P03.
    FAIL,
    /// The wait ends in a write conflict, so that the statement runs again and sees what the holder
    /// did.
    WAIT_AND_START_OVER;

    /// For the locks that a plan of a transaction takes.
    public static IfHeld ofPlans(Settings settings) {
      return settings.modes().isolation().keepsSnapshot() ? WAIT : WAIT_AND_START_OVER;
    }
  }

  /// @param tables finds the tables above `table`
  public static LockRequest of(
      Table table, LongFunction<@Nullable Relation> tables, LockMode mode, Purpose purpose) {
    var path = new ArrayList<>(List.of(table.id()));
    Table step = table;
    while (step.parent() != null && tables.apply(step.parent().tableId()) instanceof Table parent) {
      path.addFirst(parent.id());
      step = parent;
    }
    return new LockRequest(path, table.name().name(), mode, purpose);
  }

  public long tableId() {
    return path.getLast();
  }

  public long topmostId() {
    return path.getFirst();
  }

  /// Weak locks, those that plans take, never conflict with each other. So a weak lock is taken in
  /// any one segment, and the others in all.
  public boolean isWeak() {
    return mode.compareTo(LockMode.ROW_EXCLUSIVE) <= 0;
  }

  /// Whether the two tables are the same, or one is below the other.
  public boolean overlaps(LockRequest other) {
    return path.contains(other.tableId()) || other.path.contains(tableId());
  }

  public boolean conflictsWith(LockRequest other) {
    return conflictsOf(mode).contains(other.mode) && overlaps(other);
  }

  private static Set<LockMode> conflictsOf(LockMode mode) {
    return switch (mode) {
      case ACCESS_SHARE -> from(LockMode.ACCESS_EXCLUSIVE);
      case ROW_SHARE -> from(LockMode.EXCLUSIVE);
      case ROW_EXCLUSIVE -> from(LockMode.SHARE);
      case SHARE_UPDATE_EXCLUSIVE -> from(LockMode.SHARE_UPDATE_EXCLUSIVE);
      case SHARE -> Sets.difference(from(LockMode.ROW_EXCLUSIVE), EnumSet.of(LockMode.SHARE));
      case SHARE_ROW_EXCLUSIVE -> from(LockMode.ROW_EXCLUSIVE);
      case EXCLUSIVE -> from(LockMode.ROW_SHARE);
      case ACCESS_EXCLUSIVE -> from(LockMode.ACCESS_SHARE);
    };
  }

  private static Set<LockMode> from(LockMode weakest) {
    return EnumSet.range(weakest, LockMode.ACCESS_EXCLUSIVE);
  }
}
