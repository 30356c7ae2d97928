package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;

/// Binds `generate_series`.
final class SeriesCalls {
  private SeriesCalls() {}

  /// The one call among the expressions, or null if there is none.
  static @Nullable FunctionCall find(List<Expression> expressions) {
    var calls = new ArrayList<FunctionCall>();
    expressions.forEach(each -> CallBinder.find(each, CallBinder.SERIES::equals, calls));
    if (calls.size() > 1) {
      throw SqlError.unsupported("more than one set-returning function in a SELECT list")
          .at(calls.get(1).at());
    }
    return calls.isEmpty() ? null : calls.getFirst();
  }

  /// The binder's input, with a row for each value, which is the last column.
  static RelNode bind(FunctionCall call, ExpressionBinder binder, Coercions coercions) {
    var arguments = new ArrayList<Operand>();
    call.arguments().forEach(argument -> arguments.add(binder.whole(argument)));
    SqlType type = valueType(call, arguments);
    boolean isCount = type.kind().isInteger();
    RexNode start = coercions.implicitly(arguments.get(0), type);
    RexNode stop = coercions.implicitly(arguments.get(1), type);
    RexNode step =
        arguments.size() == 2
            ? Rex.constant(Datum.of(1), type)
            : coercions.implicitly(arguments.get(2), isCount ? type : SqlType.INTERVAL);
    return Algebra.series(binder.stage().input(), start, stop, step, binder.stage().variables());
  }

  private static SqlType valueType(FunctionCall call, List<Operand> arguments) {
    if (call.isPlain() && (arguments.size() == 2 || arguments.size() == 3)) {
      if (allConvert(arguments, TypeKind.INTEGER)) {
        return SqlType.INTEGER;
      }
      if (allConvert(arguments, TypeKind.BIGINT)) {
        return SqlType.BIGINT;
      }
      if (allConvert(arguments, TypeKind.NUMERIC)) {
        throw SqlError.unsupported("generate_series of numeric values").at(call.at());
      }
      List<Operand> bounds = arguments.subList(0, 2);
      if (arguments.size() == 3
          && allConvert(bounds, TypeKind.TIMESTAMPTZ)
          && allConvert(arguments.subList(2, 3), TypeKind.INTERVAL)) {
        // Dates become the preferred type, which has a zone.
        boolean isLocal =
            allConvert(bounds, TypeKind.TIMESTAMP)
                && bounds.stream().anyMatch(bound -> bound.kind() == TypeKind.TIMESTAMP);
        return isLocal ? SqlType.TIMESTAMP : SqlType.TIMESTAMPTZ;
      }
    }
    throw CallBinder.unresolved(CallBinder.SERIES, arguments, false, call.at());
  }

  private static boolean allConvert(List<Operand> operands, TypeKind target) {
    return operands.stream()
        .allMatch(
            operand -> {
              TypeKind kind = operand.kind();
              return kind == null || TypeCategory.convertsImplicitly(kind, target);
            });
  }
}
