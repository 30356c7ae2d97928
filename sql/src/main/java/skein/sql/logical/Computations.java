package skein.sql.logical;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.Expr;
import skein.sql.logical.Node.Assignment;

/// Collects the expressions that a node needs as columns of its input.
public final class Computations {
  private final Columns columns;
  private final List<Assignment> assignments = new ArrayList<>();

  public Computations(Columns columns) {
    this.columns = columns;
  }

  /// The id of a column that holds the values of `expression`, though perhaps under another type.
  public int column(Expr expression) {
    return expression instanceof Expr.Input input ? input.index() : compute(expression);
  }

  /// The id of a column that holds the values of `expression`, under its type.
  public int typedColumn(Expr expression) {
    return expression instanceof Expr.Input(int id, var type) && type.equals(columns.type(id))
        ? id
        : compute(expression);
  }

  public List<Integer> typedColumns(List<Expr> expressions) {
    return expressions.stream().map(this::typedColumn).toList();
  }

  public Expr.Input reference(Expr expression) {
    return new Expr.Input(column(expression), expression.type());
  }

  public Node over(Node input) {
    return assignments.isEmpty() ? input : new Node.Compute(input, List.copyOf(assignments));
  }

  private int compute(Expr expression) {
    int id = columns.add(expression.type());
    assignments.add(new Assignment(id, expression));
    return id;
  }
}
