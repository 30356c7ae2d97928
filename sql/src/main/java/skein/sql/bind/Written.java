package skein.sql.bind;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// The rows that a statement has written, as its RETURNING clause sees them.
///
/// @param before the target's columns before the change, as expressions over `rows`
/// @param after the same after the change
record Written(RelNode rows, Namespace names, List<RexNode> before, List<RexNode> after) {}
