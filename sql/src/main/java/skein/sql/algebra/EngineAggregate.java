package skein.sql.algebra;

import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import skein.core.type.SqlType;

/// One of the engine's aggregates, with the result type of one call. Counts use Calcite's COUNT,
/// which its rules recognize.
final class EngineAggregate extends SqlAggFunction {
  EngineAggregate(SqlKind kind, SqlType result) {
    super(
        kind.name(),
        null,
        kind,
        ReturnTypes.explicit(Types.of(result)),
        null,
        null,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
  }
}
