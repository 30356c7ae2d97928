package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError.Position;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.JsonBuilders;
import skein.sql.algebra.Rex;
import skein.sql.bind.Operand.Typed;
import skein.sql.syntax.Expression;

/// Rows are no values, but the functions that make JSON take them: `to_jsonb(t)`, `json_agg(t.*)`,
/// `row_to_json(ROW(1, 2))`. Such an argument is bound as the object that it will become.
final class JsonRows {

  private static final Pattern TAKERS =
      Pattern.compile("(row_)?to_jsonb?|jsonb?_(build_array|build_object|agg|object_agg)");

  private final Coercions coercions;
  private final ExpressionBinder expressions;
  private final SqlType type;

  private JsonRows(String function, Coercions coercions, ExpressionBinder expressions) {
    this.coercions = coercions;
    this.expressions = expressions;
    this.type = function.contains("jsonb") ? SqlType.JSONB : SqlType.JSON;
  }

  /// Binds the arguments of any call.
  static List<Operand> arguments(
      Expression.FunctionCall call, Coercions coercions, ExpressionBinder expressions) {
    String function = CallBinder.name(call);
    return takesRows(function)
        ? call.arguments().stream()
            .map(new JsonRows(function, coercions, expressions)::bind)
            .toList()
        : expressions.bindAll(call.arguments());
  }

  static boolean takesRows(String function) {
    return TAKERS.matcher(function).matches();
  }

  private Operand bind(Expression argument) {
    Position at = argument.at();
    if (argument instanceof Expression.Row row) {
      var names = new ArrayList<String>();
      var values = new ArrayList<RexNode>();
      for (Expression field : row.operands()) {
        names.add("f" + (names.size() + 1));
        values.add(coercions.settle(bind(field)));
      }
      return new Typed(object(names, values), at);
    }
    WholeRow row = WholeRow.of(argument, expressions.scope());
    return row == null
        ? expressions.bind(argument)
        : new Typed(row.ifPresent(object(row.names(), row.values())), at);
  }

  private RexNode object(List<String> names, List<RexNode> values) {
    var arguments = new ArrayList<RexNode>();
    for (int index = 0; index < names.size(); index++) {
      arguments.add(Rex.constant(Datum.of(names.get(index)), SqlType.TEXT));
      arguments.add(values.get(index));
    }
    String function = type.equals(SqlType.JSON) ? JsonBuilders.JSON_ROW : JsonBuilders.JSONB_ROW;
    return Rex.call(FunctionCatalog.overload(function), arguments, type);
  }
}
