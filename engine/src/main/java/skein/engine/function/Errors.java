package skein.engine.function;

import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;

/// The errors that several families raise. Building them here also keeps the functions small enough
/// for the JIT to inline.
final class Errors {
  private Errors() {}

  static SqlError outOfRange(TypeKind kind) {
    return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", kind.sqlName());
  }

  static SqlError invalidParameter(String reason) {
    return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", reason);
  }

  static SqlError divisionByZero() {
    return SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero");
  }
}
