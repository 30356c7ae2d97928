package skein.sql.explain;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.IndexSearch;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Overload;
import skein.engine.function.SequenceFunctions;
import skein.engine.text.ValueText;
import skein.sql.expression.Expressions;

/// Writes expressions as SQL.
///
/// @param columns the text of each input column
record ExprPrinter(List<String> columns, ZoneId zone) {
  private static final int MOST_LISTED_VALUES = 10;

  String print(Expr expression) {
    return switch (expression) {
      case Expr.Input input -> columns.get(input.index());
      case Expr.Constant(var value, var type) -> literal(value, type);
      case Expr.Call call -> call(call);
      case Expr.Compare(var comparison, var left, var right) ->
          nested(left) + " " + symbol(comparison) + " " + nested(right);
      case Expr.And(var operands) -> connect(" AND ", operands);
      case Expr.Or(var operands) -> connect(" OR ", operands);
      case Expr.Not(Expr.IsNull(var operand)) -> nested(operand) + " IS NOT NULL";
      case Expr.Not(var operand) -> "NOT " + nested(operand);
      case Expr.IsNull(var operand) -> nested(operand) + " IS NULL";
      case Expr.In in -> nested(in.operand()) + " IN (" + values(in) + ")";
      case Expr.Case(var operands, _) -> caseWhen(print(operands));
      case Expr.Coalesce(var operands, _) -> "coalesce(" + String.join(", ", print(operands)) + ")";
    };
  }

  List<String> print(List<Expr> expressions) {
    return expressions.stream().map(this::print).toList();
  }

  private String call(Expr.Call call) {
    Overload function = FunctionCatalog.overload(call.function());
    var arguments = new ArrayList<>(print(call.operands()));
    if (SequenceFunctions.OF_A_SEQUENCE.contains(function.name())
        && call.operands().getFirst() instanceof Expr.Constant(Datum definition, _)
        && definition != null) {
      arguments.set(0, literal(Datum.of(SequenceFunctions.name(definition)), SqlType.TEXT));
    }
    return function.print(arguments, call.type());
  }

  String print(AggregateCall call) {
    String name = call.kind().name().toLowerCase(Locale.ROOT);
    List<String> arguments = print(call.arguments());
    if (!call.kind().collects()) {
      return name + "(" + (arguments.isEmpty() ? "*" : String.join(", ", arguments)) + ")";
    }
    String order = new ExprPrinter(arguments, zone).printOrder(call.order());
    return name
        + "("
        + String.join(", ", arguments.subList(0, arguments.size() - 1))
        + (order.isEmpty() ? "" : " ORDER BY " + order)
        + ")"
        + (call.arguments().getLast().equals(Expressions.TRUE)
            ? ""
            : " FILTER (WHERE " + arguments.getLast() + ")");
  }

  /// Each index with the columns that it is searched by. The filter shows their values.
  String print(WindowCall call) {
    Enum<?> function = Objects.<Enum<?>>requireNonNullElse(call.aggregate(), call.kind());
    return function.name().toLowerCase(Locale.ROOT) + "(" + printColumns(call.arguments()) + ")";
  }

  static String print(IndexSearch search) {
    return switch (search) {
      case IndexSearch.Lookup(var index, var ranges) -> {
        IndexSearch.Range range = ranges.getFirst();
        var columns = new StringJoiner(", ", index.name() + " (", ")");
        index
            .columns()
            .subList(0, range.prefix().size())
            .forEach(column -> columns.add(column.name()));
        if (range.low() != null || range.high() != null) {
          columns.add("range of " + index.columns().get(range.prefix().size()).name());
        }
        yield columns + (ranges.size() > 1 ? " " + ranges.size() + " times" : "");
      }
      case IndexSearch.JoinKeys(var index, int id) ->
          index.name() + " (" + index.columns().getFirst().name() + " from #" + id + ")";
      case IndexSearch.AllOf(var parts) -> bitmap("Bitmap And", parts);
      case IndexSearch.AnyOf(var parts) -> bitmap("Bitmap Or", parts);
    };
  }

  private static String bitmap(String title, List<IndexSearch> parts) {
    return parts.stream()
        .map(ExprPrinter::print)
        .distinct()
        .collect(Collectors.joining(", ", title + " [", "]"));
  }

  String printColumns(List<Integer> positions) {
    return positions.stream().map(columns::get).collect(Collectors.joining(", "));
  }

  String printOrder(List<SortKey> keys) {
    var order = new StringJoiner(", ");
    for (SortKey key : keys) {
      String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
      order.add(
          columns.get(key.column())
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() == key.descending() ? "" : nulls));
    }
    return order.toString();
  }

  private String nested(Expr expression) {
    return expression instanceof Expr.Condition ? "(" + print(expression) + ")" : print(expression);
  }

  private String connect(String connective, List<Expr> operands) {
    return operands.stream()
        .map(
            each ->
                each instanceof Expr.And || each instanceof Expr.Or ? nested(each) : print(each))
        .collect(Collectors.joining(connective));
  }

  private String values(Expr.In in) {
    int omitted = in.values().size() - MOST_LISTED_VALUES;
    return in.values().stream()
        .limit(MOST_LISTED_VALUES)
        .map(value -> literal(value, in.operand().type()))
        .collect(Collectors.joining(", ", "", omitted > 0 ? " and " + omitted + " more" : ""));
  }

  private static String caseWhen(List<String> operands) {
    var text = new StringBuilder("CASE");
    for (int index = 0; index + 1 < operands.size(); index += 2) {
      text.append(" WHEN ").append(operands.get(index));
      text.append(" THEN ").append(operands.get(index + 1));
    }
    return text.append(" ELSE ").append(operands.getLast()).append(" END").toString();
  }

  private String literal(@Nullable Datum value, SqlType type) {
    if (value == null) {
      return "NULL";
    }
    TypeKind kind = type.kind();
    if (kind == TypeKind.BOOLEAN) {
      return String.valueOf(value.asBoolean());
    }
    String text = kind.isText() ? value.toString() : ValueText.format(type, value, zone);
    return kind.isInteger() || kind.isFloat() || kind == TypeKind.NUMERIC
        ? text
        : "'" + text.replace("'", "''") + "'";
  }

  static String symbol(Expr.Comparison comparison) {
    return switch (comparison) {
      case EQUAL -> "=";
      case NOT_EQUAL -> "<>";
      case LESS -> "<";
      case LESS_OR_EQUAL -> "<=";
      case GREATER -> ">";
      case GREATER_OR_EQUAL -> ">=";
      case NOT_DISTINCT -> "IS NOT DISTINCT FROM";
    };
  }
}
