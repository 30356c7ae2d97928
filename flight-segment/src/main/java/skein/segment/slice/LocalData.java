package skein.segment.slice;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode;
import skein.engine.block.RowGroup;
import skein.engine.fragment.WriteSink;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;

/// The rows that a process has for one query, besides those of motions and files.
public interface LocalData {
  /// They stay readable until all slices of the query in this process have ended.
  default List<RowGroup> rowGroups(PlanNode.Scan scan, @Nullable IndexSearch search) {
    throw misplaced(scan);
  }

  /// @param copies takes what other segments must repeat; null unless they hold the table too
  default WriteSink write(
      PlanNode.Write node, QueryContext context, BatchSink downstream, @Nullable BatchSink copies) {
    throw misplaced(node);
  }

  default BatchSource open(PlanNode.Supplied supplied) {
    throw misplaced(supplied);
  }

  private static IllegalStateException misplaced(PlanNode node) {
    return new IllegalStateException(
        "the plan has a " + node.getClass().getSimpleName() + " in the wrong kind of process");
  }
}
