package skein.segment.dispatch;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.plan.PlanNode;
import skein.core.plan.Slice;
import skein.segment.client.LockRequest;
import skein.segment.motion.MotionId;

/// What a plan touches.
///
/// @param locks on every table that it reads or writes
/// @param segments those that run some of it
/// @param writingSegments those in which it may change or lock rows
record Footprint(Set<LockRequest> locks, Set<Integer> segments, Set<Integer> writingSegments) {

  static Footprint of(Layout layout, Catalog catalog) {
    var footprint = new Footprint(new LinkedHashSet<>(), new TreeSet<>(), new TreeSet<>());
    for (Slice slice : layout.slices()) {
      List<Integer> processes = layout.topology().processesOf(slice.id());
      footprint.segments.addAll(processes);
      for (PlanNode node : slice.root().preorder()) {
        if (node instanceof PlanNode.Write write) {
          footprint.writingSegments.addAll(processes);
          footprint.locks.add(lockOf(write, catalog));
        } else if (node instanceof PlanNode.Scan scan) {
          lockOf(scan, catalog).ifPresent(footprint.locks::add);
        }
      }
    }
    footprint.segments.remove(MotionId.COORDINATOR);
    return footprint;
  }

  private static LockRequest lockOf(PlanNode.Write write, Catalog catalog) {
    LockMode mode = write.changesRows() ? LockMode.ROW_EXCLUSIVE : LockMode.ROW_SHARE;
    return LockRequest.of(write.target(), catalog::relation, mode, LockRequest.Purpose.WRITE);
  }

  private static Optional<LockRequest> lockOf(PlanNode.Scan scan, Catalog catalog) {
    Relation named = catalog.relation(scan.table());
    if (named == null && !scan.leafIds().isEmpty()) {
      named = catalog.relation(scan.leafIds().getFirst());
    }
    return named instanceof Table table
        ? Optional.of(
            LockRequest.of(
                table, catalog::relation, LockMode.ACCESS_SHARE, LockRequest.Purpose.EXCLUDE))
        : Optional.empty();
  }

  boolean writes() {
    return !writingSegments.isEmpty();
  }
}
