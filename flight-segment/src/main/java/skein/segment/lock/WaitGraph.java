package skein.segment.lock;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import skein.segment.client.Wait;

/// Finds the cycles among waits, and chooses whom to roll back. The choice depends on the cycle
/// alone, so segments that look at the same time agree.
final class WaitGraph {
  /// @param canRetry whether running the victim's statement again lets the others through
  record Deadlock(Wait victim, int transactions, boolean canRetry) {}

  /// The greatest loses. The oldest transaction never loses to one like it, so it makes progress.
  private static final Comparator<Wait> BY_DISPENSABILITY =
      Comparator.comparing((Wait wait) -> wait.isForTable() && wait.hasTimeout())
          .thenComparing(wait -> wait.waiter().isFirstToWrite())
          .thenComparingLong(wait -> wait.waiter().beganMillis())
          .thenComparing(wait -> wait.waiter().transaction());

  private final ListMultimap<String, Wait> byWaiter =
      MultimapBuilder.treeKeys().arrayListValues().build();

  private WaitGraph(Collection<Wait> waits) {
    waits.forEach(wait -> byWaiter.put(wait.waiter().transaction(), wait));
  }

  /// Enough victims to leave no cycle.
  static List<Deadlock> deadlocks(Collection<Wait> waits) {
    var graph = new WaitGraph(waits);
    var deadlocks = new ArrayList<Deadlock>();
    for (List<Wait> cycle = graph.cycle(); !cycle.isEmpty(); cycle = graph.cycle()) {
      Wait victim = Collections.max(cycle, BY_DISPENSABILITY);
      boolean canRetry =
          victim.waiter().isFirstToWrite() && cycle.stream().noneMatch(Wait::isForTable);
      deadlocks.add(new Deadlock(victim, cycle.size(), canRetry));
      graph.byWaiter.removeAll(victim.waiter().transaction());
    }
    return deadlocks;
  }

  /// Walks along waits, and removes those that lead to a transaction that is free to go on. Returns
  /// nothing if that leaves none.
  private List<Wait> cycle() {
    var path = new ArrayList<Wait>();
    var positions = new HashMap<String, Integer>();
    while (!byWaiter.isEmpty()) {
      String current =
          path.isEmpty() ? byWaiter.keySet().iterator().next() : path.getLast().holder();
      Integer seen = positions.get(current);
      if (seen != null) {
        return path.subList(seen, path.size());
      }
      if (byWaiter.containsKey(current)) {
        positions.put(current, path.size());
        path.add(byWaiter.get(current).getLast());
      } else {
        String waiter = path.removeLast().waiter().transaction();
        positions.remove(waiter);
        byWaiter.get(waiter).removeLast();
      }
    }
    return List.of();
  }
}
