package skein.engine.join;

import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.TypeKind;
import skein.engine.sort.RowOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Narrows the build rows of one key to those within a probe row's [PlanNode.Band].
final class BandSearch {
  private final PlanNode.Band band;
  private final BuildSide build;
  private final Vector values;
  private final TypeKind kind;
  private final SortKey ascending;

  BandSearch(PlanNode.Join join, PlanNode.Band band, BuildSide build) {
    this.band = band;
    this.build = build;
    this.values = build.rows().column(band.buildColumn());
    this.kind = join.build().types().get(band.buildColumn()).kind();
    this.ascending = SortKey.ascending(band.buildColumn());
  }

  /// The first of the positions from `from` up to `to` that is not below the band.
  int start(Batch probe, int row, int from, int to) {
    if (band.low() == null) {
      return from;
    }
    Vector low = probe.column(band.low());
    return low.isNull(row)
        ? to
        : SortedKeys.firstWhere(from, to, position -> compare(position, low, row) >= 0);
  }

  /// The first of them that is above it.
  int end(Batch probe, int row, int from, int to) {
    if (band.high() == null) {
      return to;
    }
    Vector high = probe.column(band.high());
    return high.isNull(row)
        ? from
        : SortedKeys.firstWhere(from, to, position -> compare(position, high, row) > 0);
  }

  private int compare(int position, Vector bound, int row) {
    return RowOrder.compare(ascending, kind, values, build.rowAt(position), bound, row);
  }
}
