package skein.sql.distribution;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.error.SqlError;
import skein.core.plan.LoopKind;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Branch;
import skein.sql.logical.Subtrees;

/// Places a loop. No motion can be repeated, so what changes by the round runs in one process. The
/// other parts of the body run once, wherever their rows are, and are brought there and retained.
///
/// A recursion runs in one process. A loop over each row runs where those rows are.
final class LoopPlacement {
  private final Distributor distributor;
  private final IdentityHashMap<Node, Placed> fixedParts = new IdentityHashMap<>();

  LoopPlacement(Distributor distributor) {
    this.distributor = distributor;
  }

  Placed place(Node.Loop loop) {
    Branch start = loop.input();
    Placed input = distributor.place(start.input(), ImmutableBitSet.of(start.ids()));
    var parts = new ArrayList<>(List.of(input.onItsOnlySegment()));
    placeFixedParts(loop.body().input(), ImmutableBitSet.of(loop.body().ids()), parts);

    boolean isSpread =
        loop.kind() == LoopKind.EACH_ROW && parts.getFirst().locus() instanceof Locus.Partitioned;
    Site site = commonSite(parts);
    fixedParts.replaceAll((_, part) -> isSpread ? part.everywhere() : part.at(site));
    Placed rows = isSpread ? input : parts.getFirst().at(site);
    Node body = repeated(loop.body().input(), List.of(loop.loopId()));
    return new Placed(
        loop.withInputs(rows.node(), body), isSpread ? Locus.Partitioned.STREWN : rows.locus());
  }

  private void placeFixedParts(Node node, ImmutableBitSet needed, List<Placed> parts) {
    if (Subtrees.loopsRead(node).isEmpty()) {
      parts.add(distributor.place(node, needed).onItsOnlySegment());
      fixedParts.put(node, parts.getLast());
      return;
    }
    for (Node input : node.inputs()) {
      ImmutableBitSet read =
          switch (node) {
            case Node.Unary unary -> unary.reads();
            case Node.Join join -> join.reads();
            default -> input.columns();
          };
      placeFixedParts(input, needed.union(read), parts);
    }
  }

  private static Site commonSite(List<Placed> parts) {
    Site site = Site.ANYWHERE;
    for (Placed part : parts) {
      if (part.locus() instanceof Locus.Whole whole) {
        site = Objects.requireNonNullElse(site.meet(whole.site()), site);
      }
    }
    return site;
  }

  /// A part is retained by the outermost loop for all of whose rounds it is the same.
  ///
  /// @param loops those around the node, from the outside in
  private Node repeated(Node node, List<Integer> loops) {
    ImmutableBitSet read = Subtrees.loopsRead(node);
    if (read.isEmpty()) {
      return new Node.Retained(requireNonNull(fixedParts.get(node)).node(), loops.getFirst());
    }
    if (!read.get(loops.getLast())) {
      int depth = 1 + read.asList().stream().mapToInt(loops::indexOf).max().orElseThrow();
      return new Node.Retained(repeated(node, loops.subList(0, depth)), loops.get(depth));
    }
    return switch (node) {
      case Node.Loop loop ->
          loop.withInputs(
              repeated(loop.input().input(), loops),
              repeated(
                  loop.body().input(),
                  Stream.concat(loops.stream(), Stream.of(loop.loopId())).toList()));
      case Node.Join join ->
          join.withInputs(repeated(join.probe(), loops), repeated(join.build(), loops));
      case Node.Union(var branches, var ids) ->
          new Node.Union(
              branches.stream()
                  .map(branch -> new Branch(repeated(branch.input(), loops), branch.ids()))
                  .toList(),
              ids);
      case Node.Write _ ->
          throw SqlError.unsupported("locking rows in a recursive or correlated query");
      case Node.Unary unary -> {
        var input = new Placed(repeated(unary.input(), loops), new Locus.Single(Site.ANYWHERE));
        yield distributor.over(input, unary).node();
      }
      default -> node;
    };
  }
}
