package skein.sql.algebra;

import java.util.HexFormat;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.sql.varying.Varying;

/// A value other than NULL, as a function without arguments. Calcite would compare and convert a
/// literal by its own rules, which are not PostgreSQL's.
final class ConstantOperator extends SqlFunction {
  private final Varying<Datum> value;

  ConstantOperator(Varying<Datum> value, SqlType type) {
    super(
        value.isFixed() && value.value() instanceof Bytes bytes
            ? HexFormat.of().formatHex(bytes.data(), bytes.start(), bytes.end())
            : value.toString(),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(Types.of(type)),
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.value = value;
  }

  Varying<Datum> value() {
    return value;
  }
}
