package skein.sql.distribution;

import java.util.List;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.sql.logical.Node;
import skein.sql.varying.Varying;

/// Brings each row of a write to the segment that stores it, or is to.
record WritePlacement(DirectDispatch directDispatch, int segmentCount) {
  Placed insert(Placed input, Node.Insert insert) {
    Placed rows = segmentCount == 1 ? input.at(Site.PRIMARY) : route(input, insert);
    return rows.under(
        new Node.Insert(
            rows.node(), insert.target(), insert.ids(), insert.onlyIf(), insert.arbiters()));
  }

  Placed claim(Placed input, Node.Claim claim) {
    Placed rows;
    if (segmentCount == 1 || claim.target().distribution() instanceof Distribution.Replicated) {
      rows = input.at(Site.PRIMARY);
    } else {
      rows = hasNotMoved(input.node(), claim.rowId()) ? input : input.toOwner(claim.rowId());
    }
    Node tried =
        claim.order().isEmpty() ? rows.node() : new Node.Sort(rows.node(), claim.order(), 0, null);
    return rows.under(
        new Node.Claim(
            tried, claim.target(), claim.rowId(), claim.tableId(), claim.order(), claim.terms()));
  }

  private Placed route(Placed input, Node.Insert insert) {
    Table target = insert.target();
    return switch (target.distribution()) {
      case Distribution.Replicated _ -> input.at(Site.PRIMARY);
      case Distribution.Randomly _ -> input.spread();
      case Distribution.Hashed(var columnIds) -> {
        List<Integer> keys =
            columnIds.stream().map(id -> insert.ids().get(target.indexOf(id))).toList();
        Varying<Integer> shard = directDispatch.shardToStore(input.node(), keys);
        yield shard == null || input.isHashedOn(keys)
            ? input.hashedOn(keys)
            : input.onItsOnlySegment().at(Site.segmentOf(shard));
      }
    };
  }

  /// Whether the column comes from its scan without passing a motion.
  private static boolean hasNotMoved(Node node, int column) {
    return node.columns().get(column)
        && switch (node) {
          case Node.Scan _ -> true;
          case Node.Motion _,
              Node.Union _,
              Node.Values _,
              Node.External _,
              Node.Loop _,
              Node.WorkingRows _ ->
              false;
          case Node.Join join ->
              hasNotMoved(join.probe(), column) || hasNotMoved(join.build(), column);
          case Node.Unary unary -> hasNotMoved(unary.input(), column);
        };
  }
}
