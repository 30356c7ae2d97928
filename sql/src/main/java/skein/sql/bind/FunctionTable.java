package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.JsonFunctions;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.FromItem.FunctionRows;
import skein.sql.syntax.Name;
import skein.sql.syntax.TypeName;

/// The rows of the set-returning functions of one item in FROM.
///
/// @param hidden a name for the only column, if that has one of its own: PostgreSQL lets the
///   table's name stand for it too
record FunctionTable(BoundQuery query, List<Namespace.Slot> hidden) {
  private static final Pattern TO_RECORD = Pattern.compile("(jsonb?)_to_record(set)?");

  /// Whether the item is more than one call of an ordinary function.
  static boolean isNeededFor(FunctionRows item) {
    String name = CallBinder.name(item.call());
    return item.calls().size() > 1
        || item.hasOrdinality()
        || !item.types().isEmpty()
        || SetCall.returnsSet(name)
        || TO_RECORD.matcher(name).matches();
  }

  /// @param name the alias, or else the first function's name
  static FunctionTable bind(FunctionRows item, String name, Context context, Surroundings lateral) {
    ExpressionBinder binder =
        context.over(
            "a function in FROM", lateral, Namespace.EMPTY, context.algebra.oneRow(), null);
    Matcher toRecord = TO_RECORD.matcher(CallBinder.name(item.call()));
    if (toRecord.matches() == item.types().isEmpty()) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR,
              "a column definition list is %s for functions returning \"record\"",
              toRecord.matches() ? "required" : "only allowed")
          .at(item.call().at());
    }
    if (toRecord.matches()) {
      return new FunctionTable(
          records(item, toRecord.group(1), toRecord.group(2) != null, context, binder), List.of());
    }
    List<FunctionCall> calls = item.calls().stream().flatMap(FunctionTable::oneArrayEach).toList();
    var bound = new ArrayList<SetCall>();
    var names = new ArrayList<String>();
    for (FunctionCall call : calls) {
      bound.add(SetCall.bind(call, context, binder));
      String fallback = calls.size() == 1 ? name : call.name().last();
      bound.getLast().names().forEach(own -> names.add(own == null ? fallback : own));
    }
    boolean isOneValue = names.size() == 1 && !item.hasOrdinality();
    if (item.hasOrdinality()) {
      names.add("ordinality");
    }
    RelNode rows = SetCall.expand(bound, item.hasOrdinality(), binder.stage());
    List<RexNode> columns = Rex.inputs(rows);
    return new FunctionTable(
        new BoundQuery(
            Draft.project(rows, columns.subList(binder.stage().width(), columns.size())), names),
        isOneValue ? List.of(new Namespace.Slot(name, 0)) : List.of());
  }

  /// In FROM, `unnest(a, b)` is short for `ROWS FROM (unnest(a), unnest(b))`.
  private static Stream<FunctionCall> oneArrayEach(FunctionCall call) {
    return CallBinder.name(call).equals(SetCall.UNNEST) && call.arguments().size() > 1
        ? call.arguments().stream()
            .map(array -> FunctionCall.of(SetCall.UNNEST, List.of(array), call.at()))
        : Stream.of(call);
  }

  /// The columns of `jsonb_to_record` and its kin are the members of an object, or of each in an
  /// array.
  private static BoundQuery records(
      FunctionRows item, String form, boolean isSet, Context context, ExpressionBinder binder) {
    FunctionCall call = item.call();
    if (item.hasOrdinality()) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR, "WITH ORDINALITY cannot be used with a column definition list")
          .at(call.at());
    }
    String source = form + (isSet ? "_array_elements" : "");
    SetCall objects =
        SetCall.bind(FunctionCall.of(source, call.arguments(), call.at()), context, binder);
    RelNode rows = SetCall.expand(List.of(objects), false, binder.stage());
    RexNode object = Rex.inputs(rows).getLast();
    List<String> names = Lists.transform(requireNonNull(item.alias()).columns(), Name::last);
    var columns = new ArrayList<RexNode>();
    for (TypeName type : item.types()) {
      RexNode key = Rex.constant(Datum.of(names.get(columns.size())), SqlType.TEXT);
      columns.add(
          Rex.call(
              FunctionCatalog.overload(JsonFunctions.FIELD),
              List.of(object, key),
              TypeNames.resolve(type)));
    }
    return new BoundQuery(Algebra.project(rows, columns, Set.of()), names);
  }
}
