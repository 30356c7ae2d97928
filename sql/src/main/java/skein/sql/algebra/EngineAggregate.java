package skein.sql.algebra;

import java.util.List;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import skein.core.plan.AggregateCall.Kind;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;

/// One of the engine's aggregates, with the order and the result type of one call. The keys of the
/// order are arguments, so Calcite renumbers them with the others. Counts use Calcite's COUNT,
/// which its rules recognize.
public final class EngineAggregate extends SqlAggFunction {
  private final Kind aggregate;
  private final List<SortKey> order;

  EngineAggregate(Kind aggregate, List<SortKey> order, SqlType result) {
    // Calcite tells functions apart by their names.
    super(
        aggregate.name() + (order.isEmpty() ? "" : order),
        null,
        aggregate.family() == skein.core.plan.AggregateCall.Family.FOLD
            ? SqlKind.valueOf(aggregate.name())
            : SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(Types.of(result)),
        null,
        null,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
    this.aggregate = aggregate;
    this.order = order;
  }

  public Kind aggregate() {
    return aggregate;
  }

  public List<SortKey> order() {
    return order;
  }
}
