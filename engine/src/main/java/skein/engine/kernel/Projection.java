package skein.engine.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import skein.core.plan.Expr;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Expressions, ready to compute columns. Workers share it, and each opens its own [Projector].
public final class Projection {
  private final List<Expr> expressions;
  private final List<Shape> shapes;

  public Projection(List<Expr> expressions, QueryContext context) {
    this(expressions, Surroundings.of(context));
  }

  Projection(List<Expr> expressions, Surroundings surroundings) {
    this.expressions = expressions;
    List<Expr> computed =
        expressions.stream().filter(expression -> !(expression instanceof Expr.Input)).toList();
    this.shapes =
        Kernels.split(computed, Function.identity()).stream()
            .map(run -> new Shape(run, surroundings))
            .toList();
  }

  /// Whether it computes a column that is held as bytes.
  public boolean makesText() {
    return expressions.stream()
        .anyMatch(expr -> !(expr instanceof Expr.Input) && expr.type().kind().isBytes());
  }

  public Projector open() {
    return new Projector();
  }

  private record Stage(KernelRunner runner, Object[] outputs) {}

  /// One worker's use of a projection.
  public final class Projector {
    private final List<OutputColumn> outputs = new ArrayList<>();
    private final List<Stage> stages = new ArrayList<>();

    private Projector() {
      for (Shape shape : shapes) {
        List<OutputColumn> columns =
            shape.expressions().stream()
                .map(expression -> new OutputColumn(expression.type()))
                .toList();
        outputs.addAll(columns);
        stages.add(new Stage(new KernelRunner(new ProjectLoop(), shape), columns.toArray()));
      }
    }

    /// The bytes of the text that the last call computed.
    public long textBytes() {
      long bytes = 0;
      for (OutputColumn output : outputs) {
        bytes += output.textBytes();
      }
      return bytes;
    }

    /// The result is valid until the next call. Plain input columns are passed on, not copied.
    public Batch project(Batch batch) {
      for (OutputColumn output : outputs) {
        output.reset(batch.rowCount());
      }
      for (Stage stage : stages) {
        stage.runner().run(batch, stage.outputs());
      }
      var columns = new ArrayList<Vector>(expressions.size());
      int computed = 0;
      for (Expr expression : expressions) {
        columns.add(
            expression instanceof Expr.Input input
                ? batch.column(input.index())
                : outputs.get(computed++).toVector());
      }
      return new Batch(batch.rowCount(), columns);
    }
  }
}
