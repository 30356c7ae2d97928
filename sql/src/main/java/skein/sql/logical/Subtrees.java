package skein.sql.logical;

import com.google.common.graph.Traverser;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.util.ImmutableBitSet;

/// Facts about a node together with all below it.
public final class Subtrees {
  private Subtrees() {}

  /// Whether the node is sure to return no row, and to do nothing else.
  public static boolean isEmpty(Node node) {
    return switch (node) {
      case Node.Values values -> values.rows().isEmpty();
      case Node.Compute compute -> isEmpty(compute.input());
      case Node.Filter filter -> isEmpty(filter.input());
      case Node.Aggregate aggregate -> !aggregate.keys().isEmpty() && isEmpty(aggregate.input());
      default -> false;
    };
  }

  /// The names of the tables that the nodes read.
  public static Set<String> aliases(Node... nodes) {
    var aliases = new HashSet<String>();
    for (Node node : Traverser.forTree(Node::inputs).depthFirstPreOrder(List.of(nodes))) {
      if (node instanceof Node.Scan scan) {
        aliases.add(scan.alias());
      }
    }
    return aliases;
  }

  /// The loops around `node` whose working rows it reads, so that its rows change by the round.
  public static ImmutableBitSet loopsRead(Node node) {
    ImmutableBitSet read =
        node instanceof Node.WorkingRows working
            ? ImmutableBitSet.of(working.loopId())
            : ImmutableBitSet.of();
    for (Node input : node.inputs()) {
      ImmutableBitSet below = loopsRead(input);
      read = below.isEmpty() ? read : read.union(below);
    }
    return node instanceof Node.Loop loop ? read.clear(loop.loopId()) : read;
  }
}
