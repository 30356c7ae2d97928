package skein.sql.logical;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.sql.expression.Expressions;
import skein.sql.logical.Node.Measure;

/// Aggregates in two steps: each of `merged` combines the results of one of `partial`, and has the
/// id of the aggregate that they replace.
public record Measures(List<Measure> partial, List<Measure> merged) {
  /// An aggregate that collects values needs all of a group's rows in one place.
  public static boolean canSplit(List<Measure> whole) {
    return whole.stream().noneMatch(measure -> measure.call().kind().collects());
  }

  public static Measures split(List<Measure> whole, Columns columns) {
    var partial = new ArrayList<Measure>();
    var merged = new ArrayList<Measure>();
    for (Measure measure : whole) {
      AggregateCall call = measure.call();
      int id = columns.add(call.type());
      partial.add(new Measure(id, call));
      merged.add(new Measure(measure.id(), call.merger(columns.reference(id))));
    }
    return new Measures(partial, merged);
  }

  public static List<Expr> arguments(List<Measure> measures) {
    return measures.stream().flatMap(measure -> measure.call().arguments().stream()).toList();
  }

  public static ImmutableBitSet columns(List<Measure> measures) {
    return Expressions.columns(arguments(measures));
  }
}
