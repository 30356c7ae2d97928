package skein.sql.optimizer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.core.plan.SortKey;
import skein.sql.algebra.Write;
import skein.sql.algebra.Writes;
import skein.sql.expression.Expressions;
import skein.sql.joins.JoinGraph;
import skein.sql.logical.Columns;
import skein.sql.logical.Computations;
import skein.sql.logical.Node;
import skein.sql.logical.Node.Branch;

/// Turns a write into a node. The joins below it are closed, and no condition passes it.
record WriteLowering(Lowering lowering, Columns columns) {
  OpenJoin lower(OpenJoin input, Write.Action action) {
    return switch (action) {
      case Write.Storing storing -> store(input, storing);
      case Write.Claiming claiming -> claim(input, claiming);
      case Write.Checking _ -> check(input);
    };
  }

  private OpenJoin store(OpenJoin input, Write.Storing storing) {
    Branch rows = lowering.branch(input);
    Node insert =
        new Node.Insert(
            rows.input(),
            storing.target(),
            rows.ids().subList(0, storing.target().columns().size()),
            storing.onlyIf() == null ? null : rows.ids().get(storing.onlyIf()),
            storing.arbiters());
    return OpenJoin.of(insert, columns.references(rows.ids()), ImmutableBitSet.of());
  }

  private OpenJoin claim(OpenJoin input, Write.Claiming claiming) {
    var computations = new Computations(columns);
    var outputs = new ArrayList<>(input.outputs());
    IntUnaryOperator computed =
        position -> {
          Expr.Input column = computations.reference(outputs.get(position));
          outputs.set(position, column);
          return column.index();
        };
    Writes.Target target = claiming.target();
    int rowId = computed.applyAsInt(target.rowId());
    int tableId = computed.applyAsInt(target.tableId());
    List<SortKey> order =
        claiming.order().stream()
            .map(
                key ->
                    new SortKey(
                        computed.applyAsInt(key.column()), key.descending(), key.nullsFirst()))
            .toList();
    Node claim =
        new Node.Claim(
            computations.over(lowering.plan(input, List.of())),
            target.table(),
            rowId,
            tableId,
            order,
            new Node.Claim.Terms(
                claiming.mode(), claiming.waiting(), claiming.refusesRepeats(), claiming.limit()));
    return OpenJoin.of(claim, outputs, input.notNull());
  }

  private OpenJoin check(OpenJoin input) {
    Expr test = input.outputs().getLast();
    if (test.equals(Expressions.TRUE)) {
      return input;
    }
    Node checked = new Node.Check(lowering.plan(input, List.of()), test);
    return input.withGraph(JoinGraph.of(checked));
  }
}
