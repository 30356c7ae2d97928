package skein.sql.bind;

import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.Name;

/// TABLESAMPLE. Both methods draw each row by itself, which is a valid SYSTEM sample too.
final class Sample {
  private Sample() {}

  static RelNode of(
      RelNode rows, FromItem.Sampled sample, Context context, Surroundings surroundings) {
    Name method = sample.method();
    if (!List.of("bernoulli", "system").contains(method.last())) {
      throw SqlError.of(SqlState.UNDEFINED_OBJECT, "tablesample method %s does not exist", method)
          .at(method.at());
    }
    ExpressionBinder binder = context.alone("TABLESAMPLE", surroundings);
    Position at = sample.percentage().at();
    RexNode written =
        context.coercions.argument(
            binder.whole(sample.percentage()), SqlType.DOUBLE, "TABLESAMPLE");
    Datum percentage = context.evaluate(written, "TABLESAMPLE", at).value();
    if (percentage == null || !(percentage.asDouble() >= 0 && percentage.asDouble() <= 100)) {
      throw SqlError.of(
              SqlState.INVALID_TABLESAMPLE_ARGUMENT, "sample percentage must be between 0 and 100")
          .at(at);
    }
    RexNode draw = binder.calls().declared("random", List.of(), at);
    RexNode share = Rex.constant(Datum.of(percentage.asDouble() / 100), SqlType.DOUBLE);
    return Algebra.filter(rows, Rex.compare(Comparison.LESS, draw, share), Set.of());
  }
}
