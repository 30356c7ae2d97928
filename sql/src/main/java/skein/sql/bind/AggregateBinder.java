package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.AggregateFunction.Signature;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Query.SortItem;

/// Binds calls of aggregate functions.
///
/// @param binder over the ungrouped row
/// @param directArguments checks each argument that stands before a WITHIN GROUP
record AggregateBinder(
    Context context, ExpressionBinder binder, Consumer<RexNode> directArguments) {
  Aggregation bind(FunctionCall call) {

    AggregateFunction function = requireNonNull(AggregateFunction.named(CallBinder.name(call)));
    RexNode filter = call.filter() == null ? null : binder.condition(call.filter(), "FILTER");
    if (function == AggregateFunction.COUNT && call.isStar() && !call.isWithinGroup()) {
      return new Aggregation(function, null, false, filter);
    }
    if (function.isHypothetical() && !call.isWithinGroup()) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE,
              "window function %s requires an OVER clause",
              function.sqlName())
          .at(call.at());
    }
    List<Operand> keys = binder.bindAll(call.order().stream().map(SortItem::key).toList());
    if (function == AggregateFunction.COUNT
        && call.arguments().size() == 1
        && call.arguments().getFirst() instanceof Expression.Row row) {
      var fields = new ArrayList<>(List.of(Rex.TRUE));
      binder.bindAll(row.operands()).forEach(field -> fields.add(context.coercions.settle(field)));
      return new Aggregation(function, fields, List.of(), call.isDistinct(), filter);
    }
    WholeRow counted =
        function == AggregateFunction.COUNT && call.arguments().size() == 1
            ? WholeRow.of(call.arguments().getFirst(), binder.scope())
            : null;
    if (counted != null) {
      var fields = new ArrayList<>(List.of(counted.ifPresent(Rex.TRUE)));
      if (call.isDistinct()) {
        fields.addAll(counted.values());
      }
      return new Aggregation(function, fields, List.of(), call.isDistinct(), filter);
    }
    List<Operand> given = JsonRows.arguments(call, context.coercions, binder);
    if (function.isHypothetical()) {
      return hypothetical(function, call, given, keys, filter);
    }
    List<RexNode> arguments = arguments(function, call, given, keys);
    if (call.isWithinGroup()) {
      arguments.subList(1, arguments.size()).forEach(direct -> checkDirect(direct, call));
      SortItem order = call.order().getFirst();
      return new Aggregation(
          function,
          arguments,
          List.of(new SortKey(0, order.isDescending(), order.nullsFirst())),
          false,
          filter);
    }
    if (function == AggregateFunction.MEDIAN) {
      List<RexNode> halfway =
          List.of(arguments.getFirst(), Rex.constant(Datum.of(0.5), SqlType.DOUBLE));
      return new Aggregation(
          function, halfway, List.of(SortKey.ascending(0)), call.isDistinct(), filter);
    }
    var aggregation = new Aggregation(function, arguments, List.of(), call.isDistinct(), filter);
    Aggregation ordered =
        call.isDistinct()
            ? inDistinctOrder(aggregation, call, given, keys)
            : inOrder(aggregation, call, keys);
    return function.listsRows() ? ordered : aggregation;
  }

  /// The arguments in the types of the signature that they fit.
  private List<RexNode> arguments(
      AggregateFunction function, FunctionCall call, List<Operand> given, List<Operand> keys) {
    List<Operand> written =
        call.isWithinGroup() ? Stream.concat(given.stream(), keys.stream()).toList() : given;
    boolean isOrderedSet = function.signatures().getFirst().direct() != null;
    var operands = new ArrayList<>(written);
    if (isOrderedSet) {
      Collections.rotate(operands, 1);
    }
    Signature signature = signature(function, operands);
    if (signature == null) {
      throw CallBinder.unresolved(function.sqlName(), written, false, call.at());
    }
    if (isOrderedSet != call.isWithinGroup() || (isOrderedSet && keys.size() != 1)) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE,
              "%s %s",
              function.sqlName(),
              isOrderedSet
                  ? "is an ordered-set aggregate, and needs WITHIN GROUP with one key"
                  : "is not an ordered-set aggregate, so it cannot have WITHIN GROUP")
          .at(call.at());
    }
    var arguments = new ArrayList<RexNode>();
    for (String parameter : signature.parameters()) {
      TypeKind wanted = AggregateFunction.kind(parameter);
      Operand operand =
          context.coercions.assume(
              operands.get(arguments.size()), wanted == null ? TypeKind.TEXT : wanted);
      arguments.add(
          wanted == null
              ? context.coercions.settle(operand)
              : context.coercions.implicitly(operand, Coercions.typeAs(operand, wanted)));
    }
    return arguments;
  }

  private static @Nullable Signature signature(AggregateFunction function, List<Operand> operands) {
    boolean isExtreme = function == AggregateFunction.MIN || function == AggregateFunction.MAX;
    if (isExtreme && operands.stream().anyMatch(operand -> operand.kind() == TypeKind.BOOLEAN)) {
      return null;
    }
    return Stream.<BiPredicate<TypeKind, TypeKind>>of(
            TypeKind::equals, TypeCategory::convertsImplicitly)
        .flatMap(
            suits ->
                function.signatures().stream()
                    .filter(signature -> fits(signature.parameters(), operands, suits)))
        .findFirst()
        .orElse(null);
  }

  private static boolean fits(
      List<String> parameters, List<Operand> operands, BiPredicate<TypeKind, TypeKind> suits) {
    boolean fits = parameters.size() == operands.size();
    for (int index = 0; fits && index < operands.size(); index++) {
      TypeKind given = operands.get(index).kind();
      TypeKind wanted = AggregateFunction.kind(parameters.get(index));
      fits = given == null || wanted == null || suits.test(given, wanted);
    }
    return fits;
  }

  private Aggregation inOrder(Aggregation aggregation, FunctionCall call, List<Operand> keys) {
    Aggregation ordered = aggregation;
    for (int index = 0; index < keys.size(); index++) {
      SortItem item = call.order().get(index);
      ordered =
          ordered.thenBy(
              context.coercions.settle(keys.get(index)), item.isDescending(), item.nullsFirst());
    }
    return ordered;
  }

  /// As in PostgreSQL, distinct rows are sorted by the arguments that ORDER BY leaves out too.
  private Aggregation inDistinctOrder(
      Aggregation aggregation, FunctionCall call, List<Operand> given, List<Operand> keys) {
    var order = new LinkedHashMap<Integer, SortKey>();
    List<RexNode> written = Lists.transform(given, context.coercions::settle);
    for (int index = 0; index < keys.size(); index++) {
      SortItem item = call.order().get(index);
      int argument = written.indexOf(context.coercions.settle(keys.get(index)));
      if (argument < 0) {
        throw SqlError.of(
                SqlState.INVALID_COLUMN_REFERENCE,
                "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
            .at(item.key().at());
      }
      order.putIfAbsent(argument, new SortKey(argument, item.isDescending(), item.nullsFirst()));
    }
    for (int argument = 0; argument < given.size(); argument++) {
      order.putIfAbsent(argument, SortKey.ascending(argument));
    }
    return new Aggregation(
        aggregation.function(),
        aggregation.arguments(),
        List.copyOf(order.values()),
        true,
        aggregation.filter());
  }

  /// No row needs to be kept or sorted: it is enough to count those that precede the given one.
  private Aggregation hypothetical(
      AggregateFunction function,
      FunctionCall call,
      List<Operand> given,
      List<Operand> keys,
      @Nullable RexNode filter) {
    if (given.size() != keys.size()) {
      throw CallBinder.unresolved(
          function.sqlName(),
          Stream.concat(given.stream(), keys.stream()).toList(),
          false,
          call.at());
    }
    var arguments = new ArrayList<RexNode>();
    var differs = new ArrayList<RexNode>();
    var precedes = new ArrayList<RexNode>();
    for (int index = 0; index < keys.size(); index++) {
      SortItem item = call.order().get(index);
      List<RexNode> pair =
          context.coercions.unify(List.of(keys.get(index), given.get(index)), "WITHIN GROUP");
      RexNode key = pair.getFirst();
      RexNode value = pair.getLast();
      checkDirect(value, call);
      arguments.add(key);
      differs.add(Rex.not(Rex.compare(Comparison.NOT_DISTINCT, key, value)));
      precedes.add(
          Rex.or(
              List.of(
                  Rex.isNull(item.nullsFirst() ? key : value),
                  Rex.compare(
                      item.isDescending() ? Comparison.GREATER : Comparison.LESS, key, value))));
    }
    precedes.add(function == AggregateFunction.CUME_DIST ? Rex.TRUE : Rex.FALSE);
    arguments.addFirst(ExpressionBinder.firstTrue(differs, precedes));
    if (!RexUtil.isDeterministic(arguments.getFirst())) {
      throw SqlError.unsupported("a volatile function in a hypothetical-set aggregate")
          .at(call.at());
    }
    return new Aggregation(function, arguments, List.of(), false, filter);
  }

  private void checkDirect(RexNode argument, FunctionCall call) {
    try {
      directArguments.accept(argument);
    } catch (SqlError error) {
      throw error.at(call.at());
    }
  }
}
