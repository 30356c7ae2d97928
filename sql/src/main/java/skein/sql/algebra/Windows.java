package skein.sql.algebra;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;

/// Builds the windows of one SELECT, sorting once for all calls that share their keys.
///
/// ```
/// Project input, sum / count
///   Window by keys: sum, count
///     Project input, keys, arguments
/// ```
public final class Windows {
  /// A partition and an order, by columns from [#column].
  public record Keys(List<Integer> partition, List<SortKey> order) {}

  private record Use(Keys keys, WindowCall call) {}

  private final List<RexNode> computed = new ArrayList<>();
  private final List<Use> uses = new ArrayList<>();
  private final int width;

  /// @param width how many of the input's columns to keep
  public Windows(int width) {
    this.width = width;
  }

  /// The column for the values of an expression over the input.
  public int column(RexNode value) {
    if (value instanceof RexInputRef input && input.getIndex() < width) {
      return input.getIndex();
    }
    return width + Algebra.column(computed, value);
  }

  /// The value of a call, by its number until [#over] knows its column.
  public RexNode add(Keys keys, WindowCall call) {
    var use = new Use(keys, call);
    if (!uses.contains(use)) {
      uses.add(use);
    }
    return Rex.input(uses.indexOf(use), call.type());
  }

  public RexNode add(Keys keys, Aggregation aggregation, WindowCall.Frame frame) {
    return new Reduction(
            (kind, values, _, _, type) -> {
              List<Integer> arguments = values.stream().map(this::column).toList();
              return add(
                  keys, new WindowCall(WindowCall.Kind.AGGREGATE, kind, arguments, frame, type));
            },
            aggregation)
        .value();
  }

  /// The kept columns of `input`, and then `values`, each of which came from an `add`.
  public RelNode over(RelNode input, Set<CorrelationId> variables, List<RexNode> values) {
    var outputs = new ArrayList<>(Rex.inputs(input).subList(0, width));
    RelNode rows =
        Algebra.project(
            input, Stream.concat(outputs.stream(), computed.stream()).toList(), variables);
    var placed = new ArrayList<Use>();
    for (Keys keys : uses.stream().map(Use::keys).distinct().toList()) {
      List<Use> sharing = uses.stream().filter(use -> use.keys().equals(keys)).toList();
      placed.addAll(sharing);
      rows =
          new Window(
              rows, keys.partition(), keys.order(), sharing.stream().map(Use::call).toList());
    }
    var placer =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef call) {
            int position = placed.indexOf(uses.get(call.getIndex()));
            return new RexInputRef(width + computed.size() + position, call.getType());
          }
        };
    outputs.addAll(placer.apply(values));
    return Algebra.project(rows, outputs, Set.of());
  }
}
