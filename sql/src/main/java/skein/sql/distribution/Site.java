package skein.sql.distribution;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Slice.Placement;
import skein.sql.varying.Varying;

/// Where a node that is not spread over the segments can run.
///
/// @param shard the shard whose segment it must be; null if any will do
record Site(Role role, @Nullable Varying<Integer> shard) {
  static final Site ANYWHERE = new Site(Role.ANY, null);
  static final Site COORDINATOR = new Site(Role.COORDINATOR, null);
  static final Site ANY_SEGMENT = new Site(Role.SEGMENT, null);

  /// Where the writes of replicated tables are computed.
  static final Site PRIMARY = segmentOf(Varying.fixed(0));

  enum Role {
    ANY,
    COORDINATOR,
    SEGMENT
  }

  static Site segmentOf(Varying<Integer> shard) {
    return new Site(Role.SEGMENT, shard);
  }

  /// Where two nodes can both run; null if nowhere.
  @Nullable Site meet(Site other) {
    if (role == Role.ANY || other.role == Role.ANY) {
      return role == Role.ANY ? other : this;
    }
    if (role != other.role) {
      return null;
    }
    if (shard == null) {
      return other;
    }
    return other.shard == null || areSame(shard, other.shard) ? this : null;
  }

  Varying<Placement> placement() {
    if (role != Role.SEGMENT) {
      return Varying.fixed(new Placement.Coordinator());
    }
    return shard == null ? PRIMARY.placement() : shard.map(Placement.OneSegment::new);
  }

  static boolean areSame(Varying<Integer> one, Varying<Integer> other) {
    return Varying.from(List.of(one, other), values -> values.get(one).equals(values.get(other)))
        .value();
  }
}
