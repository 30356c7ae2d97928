package skein.sql.optimizer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.sql.algebra.Window;
import skein.sql.logical.Columns;
import skein.sql.logical.Computations;
import skein.sql.logical.Node;

/// Turns a window of Calcite's algebra into a node.
record WindowLowering(Lowering lowering, Columns columns) {
  OpenJoin lower(OpenJoin input, Window window) {
    var computations = new Computations(columns);
    var outputs = new ArrayList<>(input.outputs());
    IntUnaryOperator id =
        position -> {
          int column = computations.typedColumn(outputs.get(position));
          outputs.set(position, columns.reference(column));
          return column;
        };
    List<Integer> partition = window.partition().stream().map(id::applyAsInt).toList();
    List<SortKey> order =
        window.order().stream().map(key -> key.on(id.applyAsInt(key.column()))).toList();
    var calls = new ArrayList<Node.WindowValue>();
    for (WindowCall call : window.calls()) {
      calls.add(new Node.WindowValue(columns.add(call.type()), call.renumbered(id)));
    }
    calls.forEach(call -> outputs.add(columns.reference(call.id())));
    Node rows = computations.over(lowering.plan(input, List.of()));
    return OpenJoin.of(new Node.Window(rows, partition, order, calls), outputs, input.notNull());
  }
}
