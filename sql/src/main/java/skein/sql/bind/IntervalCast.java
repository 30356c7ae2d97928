package skein.sql.bind;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.DateArithmetic;
import skein.engine.text.ValueText;
import skein.sql.algebra.Rex;
import skein.sql.syntax.TypeName;

/// A cast to an interval with fields or a precision, such as `interval day` or `interval(0)`. No
/// type has those, so the result is a plain interval.
record IntervalCast(ExpressionBinder binder, TypeName type) {
  static boolean isTo(TypeName type) {
    return type.name().equals("interval")
        && !type.isArray()
        && !(type.fields().isEmpty() && type.modifiers().isEmpty());
  }

  RexNode of(Operand operand) {
    RexNode value = toFields(operand);
    if (type.modifiers().isEmpty()) {
      return value;
    }
    int digits = type.modifiers().getFirst();
    if (digits < 0 || type.modifiers().size() > 1) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid INTERVAL type modifier")
          .at(type.at());
    }
    return Rex.call(
        DateArithmetic.ROUND_INTERVAL, value, Rex.constant(Datum.of(digits), SqlType.INTEGER));
  }

  private RexNode toFields(Operand operand) {
    List<String> fields = type.fields();
    if (fields.isEmpty()) {
      return binder.cast(operand, SqlType.INTERVAL);
    }
    if (operand instanceof Operand.Quoted(var text, Position at)) {
      try {
        return Rex.varying(
            text.map(written -> ValueText.parseInterval(written, fields)), SqlType.INTERVAL);
      } catch (SqlError error) {
        throw error.at(at);
      }
    }
    TypeKind kind = operand.kind();
    // The fields would have to tell how the text is read.
    if (kind != null && kind.isText()) {
      throw SqlError.unsupported("a cast of text to an interval with fields").at(type.at());
    }
    RexNode whole = binder.cast(operand, SqlType.INTERVAL);
    return fields.getLast().equals("second")
        ? whole
        : Rex.call(
            "date_trunc(text,interval)",
            Rex.constant(Datum.of(fields.getLast()), SqlType.TEXT),
            whole);
  }
}
