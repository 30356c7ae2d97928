package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.JsonBuilders;
import skein.sql.algebra.Rex;
import skein.sql.bind.Operand.Typed;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Rows are no values, but the functions that make JSON take them: `to_jsonb(t)`, `json_agg(t.*)`,
/// `row_to_json(ROW(1, 2))`. Such an argument is bound as the object that it will become.
final class JsonRows {

  private static final Pattern TAKERS =
      Pattern.compile("(row_)?to_jsonb?|jsonb?_(build_array|build_object|agg|object_agg)");

  private final Coercions coercions;
  private final ExpressionBinder expressions;
  private final Scope scope;
  private final SqlType type;

  private JsonRows(String function, Coercions coercions, ExpressionBinder expressions) {
    this.coercions = coercions;
    this.expressions = expressions;
    this.scope = expressions.scope();
    this.type = function.contains("jsonb") ? SqlType.JSONB : SqlType.JSON;
  }

  /// Binds the arguments of any call.
  static List<Operand> arguments(
      Expression.FunctionCall call, Coercions coercions, ExpressionBinder expressions) {
    String function = CallBinder.name(call);
    return TAKERS.matcher(function).matches()
        ? call.arguments().stream()
            .map(new JsonRows(function, coercions, expressions)::bind)
            .toList()
        : expressions.bindAll(call.arguments());
  }

  /// Whether the select list may make JSON of a table's row.
  static boolean mayTakeRows(Query.Select select) {
    return select.items().stream()
        .anyMatch(item -> item instanceof Query.Output output && mayTakeRows(output.value()));
  }

  private static boolean mayTakeRows(Expression expression) {
    return (expression instanceof Expression.FunctionCall call
            && TAKERS.matcher(call.name().last()).matches())
        || expression.operands().stream().anyMatch(JsonRows::mayTakeRows);
  }

  private Operand bind(Expression argument) {
    Position at = argument.at();
    var names = new ArrayList<String>();
    var values = new ArrayList<RexNode>();
    if (argument instanceof Expression.Row row) {
      for (Expression field : row.operands()) {
        names.add("f" + (names.size() + 1));
        values.add(coercions.settle(bind(field)));
      }
      return new Typed(object(names, values), at);
    }
    Name table = table(argument);
    if (table == null) {
      return expressions.bind(argument);
    }
    List<Scope.Expanded> columns = scope.expand(table, at);
    for (Scope.Expanded column : columns) {
      names.add(column.slot().name());
      values.add(scope.column(column.owner(), column.slot(), at));
    }
    RexNode object = object(names, values);
    Namespace.Range range = requireNonNull(scope.table(table));
    if (!range.isOptional()) {
      return new Typed(object, at);
    }
    Namespace.Slot present = range.hidden(Namespace.PRESENT);
    if (present == null) {
      throw SqlError.unsupported("a whole row of an outer join outside its select list").at(at);
    }
    RexNode isMissing = Rex.isNull(scope.column(columns.getFirst().owner(), present, at));
    return new Typed(Rex.caseWhen(List.of(isMissing, Rex.constant(null, type), object)), at);
  }

  private @Nullable Name table(Expression argument) {
    return switch (argument) {
      case Expression.WholeRow(Name name) -> name;
      case Expression.ColumnName(Name name)
          when !name.isQualified() && !scope.sees(name) && scope.table(name) != null ->
          name;
      default -> null;
    };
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
