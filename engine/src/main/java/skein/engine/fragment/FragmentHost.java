package skein.engine.fragment;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;

/// What a slice needs from the process in which it runs. It is called on the fragment's thread.
public interface FragmentHost {
  /// The value of `gp_segment_id`; -1 on a coordinator.
  int segmentId();

  /// The visible rows of the scan's tables. They stay readable until the fragment ends.
  ///
  /// @param search the scan's own, with the keys of joins filled in
  List<RowGroup> rowGroups(PlanNode.Scan scan, @Nullable IndexSearch search);

  /// Called once for each such node, even if its rows turn out not to be needed. Returns one source
  /// or, for a [PlanNode.Receive] that merges, one for each sender.
  List<BatchSource> open(PlanNode.External node);

  /// Does the work of `node`, and passes its rows on to `downstream`.
  WriteSink write(PlanNode.Write node, BatchSink downstream);
}
