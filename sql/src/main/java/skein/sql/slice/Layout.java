package skein.sql.slice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.plan.SortKey;

/// The ids of a plan node's columns, by position.
final class Layout {
  private final List<Integer> ids;
  private final Map<Integer, Integer> positions = new HashMap<>();

  Layout(List<Integer> ids) {
    this.ids = ids;
    for (int position = 0; position < ids.size(); position++) {
      positions.putIfAbsent(ids.get(position), position);
    }
  }

  List<Integer> ids() {
    return ids;
  }

  Layout followedBy(List<Integer> more) {
    var all = new ArrayList<>(ids);
    all.addAll(more);
    return new Layout(all);
  }

  int position(int id) {
    return requireNonNull(positions.get(id), "a node reads a column that its input lacks");
  }

  List<Integer> positions(List<Integer> columns) {
    var found = new ArrayList<Integer>(columns.size());
    for (int id : columns) {
      found.add(position(id));
    }
    return found;
  }

  Expr bind(Expr expression) {
    if (expression instanceof Expr.Input(int id, var type)) {
      return new Expr.Input(position(id), type);
    }
    return Exprs.withOperands(expression, bind(expression.operands()));
  }

  List<Expr> bind(List<Expr> expressions) {
    var bound = new ArrayList<Expr>(expressions.size());
    for (Expr expression : expressions) {
      bound.add(bind(expression));
    }
    return bound;
  }

  List<SortKey> bindOrder(List<SortKey> keys) {
    return keys.stream().map(key -> key.on(position(key.column()))).toList();
  }
}
