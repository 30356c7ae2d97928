package skein.sql.distribution;

import java.util.List;
import skein.core.plan.Slice.Motion;
import skein.core.plan.Slice.Placement;
import skein.core.plan.SortKey;
import skein.sql.distribution.Locus.Partitioned;
import skein.sql.distribution.Locus.Replicated;
import skein.sql.distribution.Locus.Single;
import skein.sql.logical.Node;
import skein.sql.varying.Varying;

/// A node and its locus, with the motions that change that.
record Placed(Node node, Locus locus) {
  /// A node that leaves the rows of this one where they are.
  Placed under(Node parent) {
    return new Placed(parent, locus);
  }

  /// For work whose result may differ from one process to the next.
  Placed computedOnce() {
    return locus instanceof Replicated(Site site) ? new Placed(node, new Single(site)) : this;
  }

  /// If one shard has all the rows, has the node run only on its segment.
  Placed onItsOnlySegment() {
    return locus instanceof Partitioned partitioned && partitioned.onlyShard() != null
        ? new Placed(node, new Single(Site.segmentOf(partitioned.onlyShard())))
        : this;
  }

  /// Brings all rows to one process, keeping any order that they have.
  Placed gather() {
    return new Placed(move(new Motion.Gather(), order(node)), new Single(Site.ANYWHERE));
  }

  /// Has all rows in one process that can be at `site`, moving them only if it must.
  Placed at(Site site) {
    Site met = locus instanceof Locus.Whole whole ? whole.site().meet(site) : null;
    return met != null
        ? new Placed(node, new Single(met))
        : new Placed(gather().node, new Single(site));
  }

  /// Has all rows on every segment.
  Placed everywhere() {
    return locus instanceof Replicated
        ? this
        : new Placed(move(new Motion.Broadcast(), List.of()), new Replicated(Site.ANY_SEGMENT));
  }

  /// Has each row on the segment that `keys` hash to.
  Placed hashedOn(List<Integer> keys) {
    return isHashedOn(keys) ? this : redistribute(keys);
  }

  boolean isHashedOn(List<Integer> keys) {
    return locus instanceof Partitioned partitioned && partitioned.isHashedOn(keys);
  }

  /// Has each row on some segment.
  Placed spread() {
    return locus instanceof Partitioned ? this : redistribute(List.of());
  }

  /// Has each row on the segment that stores the row whose id is in the column `rowId`.
  Placed toOwner(int rowId) {
    return new Placed(move(new Motion.ToOwner(rowId), List.of()), Partitioned.STREWN);
  }

  private Placed redistribute(List<Integer> keys) {
    return new Placed(move(new Motion.Redistribute(keys), List.of()), Partitioned.hashedOn(keys));
  }

  /// Only one process sends replicated rows, so that they count once.
  private Node move(Motion kind, List<SortKey> order) {
    Varying<Placement> senders =
        onItsOnlySegment().locus instanceof Locus.Whole whole
            ? whole.site().placement()
            : Varying.fixed(new Placement.AllSegments());
    return new Node.Motion(node, senders, kind, order);
  }

  private static List<SortKey> order(Node node) {
    return switch (node) {
      case Node.Sort sort -> sort.keys().isEmpty() ? order(sort.input()) : sort.keys();
      case Node.Filter filter -> order(filter.input());
      case Node.Compute compute -> order(compute.input());
      case Node.Motion motion -> motion.order();
      default -> List.of();
    };
  }
}
