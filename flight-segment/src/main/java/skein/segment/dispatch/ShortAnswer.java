package skein.segment.dispatch;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.value.Datum;

/// A plan whose segments are sure to have only a few rows for the coordinator. They put these in
/// their replies, which spares a stream and a thread: most of what a one-row statement costs.
///
/// @param sliceId the only one that sends to the coordinator
/// @param top what the coordinator then does with the rows
record ShortAnswer(int sliceId, Slice top) {
  private static final int MAX_ROWS = 16;

  static Optional<ShortAnswer> of(QueryPlan plan, Catalog catalog) {
    Slice top = plan.slices().getFirst();
    PlanNode node = top.root();
    while (node instanceof PlanNode.Project || node instanceof PlanNode.Aggregate) {
      node = node.inputs().getFirst();
    }
    if (!(node instanceof PlanNode.Receive receive)
        || plan.slices().stream()
            .skip(1)
            .anyMatch(slice -> slice.placement() instanceof Slice.Placement.Coordinator)) {
      return Optional.empty();
    }
    Slice sender = plan.slices().get(receive.sliceId());
    boolean isInOrder =
        receive.mergeKeys().isEmpty() || sender.placement() instanceof Slice.Placement.OneSegment;
    return isInOrder && hasFewRows(sender.root(), catalog)
        ? Optional.of(new ShortAnswer(sender.id(), top))
        : Optional.empty();
  }

  private static boolean hasFewRows(PlanNode node, Catalog catalog) {
    return switch (node) {
      case PlanNode.Aggregate aggregate when aggregate.keys().isEmpty() -> true;
      case PlanNode.Limit limit when limit.count() != null && limit.count() <= MAX_ROWS -> true;
      case PlanNode.Values values -> values.rows().size() <= MAX_ROWS;
      case PlanNode.Scan scan -> looksUpUniqueKeys(scan, catalog);
      case PlanNode.Filter _, PlanNode.Project _, PlanNode.Sort _, PlanNode.Write _ ->
          hasFewRows(node.inputs().getFirst(), catalog);
      default -> false;
    };
  }

  private static boolean looksUpUniqueKeys(PlanNode.Scan scan, Catalog catalog) {
    if (!(scan.search() instanceof IndexSearch.Lookup(var key, var ranges))
        || ranges.size() > MAX_ROWS
        || ranges.stream().anyMatch(range -> range.prefix().size() < key.columns().size())
        || !(catalog.relation(scan.table()) instanceof Table table)) {
      return false;
    }
    List<Integer> columnIds = Lists.transform(key.columns(), Column::id);
    return table.indexes().stream()
        .anyMatch(index -> index.isUnique() && columnIds.containsAll(index.columnIds()));
  }

  /// The top slice, with `rows` in place of its motion.
  Slice topOver(List<List<@Nullable Datum>> rows) {
    return new Slice(top.id(), over(top.root(), rows), top.placement(), top.motion());
  }

  private static PlanNode over(PlanNode node, List<List<@Nullable Datum>> rows) {
    return switch (node) {
      case PlanNode.Project(var input, var expressions) ->
          new PlanNode.Project(over(input, rows), expressions);
      case PlanNode.Aggregate(var input, var phase, var keys, var calls) ->
          new PlanNode.Aggregate(over(input, rows), phase, keys, calls);
      default -> new PlanNode.Values(node.types(), rows);
    };
  }
}
