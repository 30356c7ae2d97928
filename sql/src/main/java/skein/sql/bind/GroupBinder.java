package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.GroupingSets;
import skein.sql.algebra.Rex;
import skein.sql.algebra.SortedInput;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Query;

/// Binds the GROUP BY of one SELECT, and its calls of aggregates and of `grouping`.
final class GroupBinder {
  static final String GROUPING = "grouping";

  /// The result of `grouping` is an integer with a bit for each.
  private static final int MAX_GROUPING_ARGUMENTS = 31;

  private final Context context;
  private final SelectList list;
  private final ExpressionBinder binder;
  private final UnaryOperator<List<RexNode>> dependents;
  private final List<RexNode> keys = new ArrayList<>();

  /// For each item that GROUP BY names, the position of its key.
  private final Map<Integer, Integer> itemKeys = new HashMap<>();

  record Grouped(RelNode rows, Groups groups, Map<Integer, Integer> itemKeys) {}

  /// @param binder over the ungrouped row
  /// @param dependents gives the columns that some keys determine
  GroupBinder(
      Context context,
      SelectList list,
      ExpressionBinder binder,
      UnaryOperator<List<RexNode>> dependents) {
    this.dependents = dependents;
    this.context = context;
    this.list = list;
    this.binder = binder;
  }

  static boolean needsGroups(String function) {
    return function.equals(GROUPING) || Aggregates.isAggregate(function);
  }

  /// @param calls of functions that [#needsGroups]
  /// @param arguments a binder over the same stage, for the arguments of aggregates
  Grouped bind(
      Query.@Nullable GroupBy groupBy, List<FunctionCall> calls, ExpressionBinder arguments) {
    var sets =
        new GroupingSets(
            context.algebra, keys, groupBy == null ? List.of(Set.of()) : sets(groupBy));
    Map<Boolean, List<FunctionCall>> byKind =
        calls.stream()
            .collect(Collectors.partitioningBy(call -> CallBinder.name(call).equals(GROUPING)));
    List<FunctionCall> aggregateCalls = requireNonNull(byKind.get(false));
    var aggregates =
        new AggregateBinder(context, arguments, direct -> checkGrouped(direct, sets.sets()));
    List<Aggregation> written = aggregateCalls.stream().map(aggregates::bind).toList();
    if (!written.stream().allMatch(Aggregation::isRepeatable)) {
      context.noteUnrepeatable();
    }
    Stage input = binder.stage();
    written.forEach(aggregation -> OuterAggregates.checkIsOwn(aggregation, input));
    SortedInput sorted = SortedInput.of(input.input(), written);
    List<Aggregation> aggregations = written.stream().map(sorted::ordering).toList();
    boolean hasSets = sets.sets().size() > 1;
    RelNode rows =
        hasSets
            ? sets.over(sorted.rows(), aggregations, input.variables())
            : Algebra.aggregate(sorted.rows(), keys, aggregations, input.variables());
    var groups = new Groups(input, keys);
    for (int index = 0; index < aggregations.size(); index++) {
      int column = keys.size() + (hasSets ? 1 : 0) + index;
      groups.provide(
          aggregateCalls.get(index),
          groups.lift(Rex.input(column, aggregations.get(index).type())));
    }
    RexNode set = groups.lift(Rex.input(keys.size(), SqlType.INTEGER));
    requireNonNull(byKind.get(true))
        .forEach(call -> groups.provide(call, grouping(call, sets.sets(), set)));
    return new Grouped(rows, groups, itemKeys);
  }

  /// Checks that a direct argument of an ordered-set aggregate has one value for each group.
  private void checkGrouped(RexNode value, List<Set<Integer>> sets) {
    int key = Rex.valueOf(value) == null ? keys.indexOf(value) : -1;
    if (key >= 0) {
      if (!sets.stream().allMatch(set -> set.contains(key))) {
        throw SqlError.unsupported("a direct argument that some grouping sets lack");
      }
    } else if (value instanceof RexInputRef) {
      throw SqlError.of(
          SqlState.GROUPING_ERROR,
          "direct arguments of an ordered-set aggregate must use only grouped columns");
    } else if (value instanceof RexCall call) {
      call.operands.forEach(operand -> checkGrouped(operand, sets));
    }
  }

  private List<Set<Integer>> sets(Query.GroupBy groupBy) {
    List<Integer> positions = groupBy.keys().stream().map(this::key).toList();
    var sets = new ArrayList<Set<Integer>>();
    for (List<Integer> set : groupBy.sets()) {
      sets.add(new HashSet<>(Lists.transform(set, positions::get)));
    }
    checkTwinItems(groupBy);
    List<RexNode> inEverySet =
        positions.stream()
            .filter(key -> sets.stream().allMatch(set -> set.contains(key)))
            .map(keys::get)
            .toList();
    for (RexNode dependent : dependents.apply(inEverySet)) {
      if (!keys.contains(dependent)) {
        sets.forEach(set -> set.add(keys.size()));
        keys.add(dependent);
      }
    }
    return groupBy.isDistinct() ? sets.stream().distinct().toList() : sets;
  }

  /// Two result columns with one expression share a key, so no set may have just one of them.
  private void checkTwinItems(Query.GroupBy groupBy) {
    List<Integer> items =
        groupBy.keys().stream().map(key -> list.groupedItem(key, binder)).toList();
    for (List<Integer> set : groupBy.sets()) {
      Set<Integer> present =
          set.stream().map(items::get).filter(item -> item >= 0).collect(Collectors.toSet());
      Set<Integer> presentKeys = present.stream().map(itemKeys::get).collect(Collectors.toSet());
      itemKeys.forEach(
          (item, key) -> {
            if (presentKeys.contains(key) && !present.contains(item)) {
              throw SqlError.unsupported(
                  "a grouping set with only one of two equal result columns");
            }
          });
    }
  }

  private int key(Expression key) {
    int item = list.groupedItem(key, binder);
    return item < 0
        ? add(binder.whole(key))
        : itemKeys.computeIfAbsent(item, _ -> add(list.items().get(item).bind(binder)));
  }

  private int add(Operand key) {
    return Algebra.column(keys, context.coercions.settle(key));
  }

  /// A bit for each argument, which is 1 if the row's set lacks that key.
  private RexNode grouping(FunctionCall call, List<Set<Integer>> sets, RexNode set) {
    if (!call.isPlain()
        || call.arguments().isEmpty()
        || call.arguments().size() > MAX_GROUPING_ARGUMENTS) {
      throw SqlError.of(
              SqlState.TOO_MANY_ARGUMENTS,
              "GROUPING takes from 1 to %d plain arguments",
              MAX_GROUPING_ARGUMENTS)
          .at(call.at());
    }
    var masks = new int[sets.size()];
    for (Expression argument : call.arguments()) {
      int key = keys.indexOf(context.coercions.settle(binder.whole(argument)));
      if (key < 0) {
        throw SqlError.of(
                SqlState.GROUPING_ERROR,
                "arguments to GROUPING must be grouping expressions of the associated query level")
            .at(argument.at());
      }
      Arrays.setAll(masks, number -> 2 * masks[number] + (sets.get(number).contains(key) ? 0 : 1));
    }
    IntFunction<RexNode> integer = value -> Rex.constant(Datum.of(value), SqlType.INTEGER);
    return ExpressionBinder.firstTrue(
        IntStream.range(0, masks.length - 1)
            .mapToObj(number -> Rex.compare(Expr.Comparison.EQUAL, set, integer.apply(number)))
            .toList(),
        IntStream.of(masks).mapToObj(integer).toList());
  }
}
