package skein.sql.optimizer;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.LoopKind;
import skein.core.type.SqlType;
import skein.sql.algebra.Loop;
import skein.sql.algebra.Types;
import skein.sql.estimate.Estimator;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Branch;

/// Turns loops and their working rows into nodes.
final class LoopLowering {
  /// How many rows a recursion is expected to reach from each that it starts with.
  private static final double RECURSIVE_GROWTH = 100;

  private final Columns columns;
  private final Estimator estimator;

  /// For each loop, the working rows of all its rounds together.
  private final Map<Integer, Double> expectedRows = new HashMap<>();

  LoopLowering(Columns columns, Estimator estimator) {
    this.columns = columns;
    this.estimator = estimator;
  }

  OpenJoin lower(Loop loop, Function<RelNode, Branch> lowering) {
    Branch input = lowering.apply(loop.getLeft());
    double growth = loop.kind() == LoopKind.EACH_ROW ? 1 : RECURSIVE_GROWTH;
    expectedRows.put(loop.loopId(), estimator.rows(input.input()) * growth);
    Branch body = lowering.apply(loop.getRight());
    List<Integer> ids = columns.addAll(Types.columns(loop));
    return opened(new Node.Loop(loop.loopId(), loop.kind(), input, body, ids), ids);
  }

  OpenJoin workingRows(int loopId, List<SqlType> types) {
    List<Integer> ids = columns.addAll(types);
    return opened(new Node.WorkingRows(loopId, ids, requireNonNull(expectedRows.get(loopId))), ids);
  }

  private OpenJoin opened(Node node, List<Integer> ids) {
    return OpenJoin.of(node, columns.references(ids), ImmutableBitSet.of());
  }
}
