package skein.sql.bind;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.SortedInput;
import skein.sql.algebra.Window;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Query;

/// Binds one SELECT, a clause at a time in the order in which they apply. Each step puts an
/// operator on top of `rows`.
final class SelectBinder {
  private final Context context;
  private final Surroundings surroundings;
  private final Query.Select select;
  private final List<Query.SortItem> order;
  private final Namespace names;
  private final RowLocks locks;

  /// For each item that GROUP BY names, the position of its key.
  private Map<Integer, Integer> itemKeys = Map.of();

  private List<FunctionCall> windowCalls = List.of();

  /// The aggregates in subqueries that belong to this query.
  private final Set<FunctionCall> claimed = new LinkedHashSet<>();

  private int firstWindowColumn;

  private RelNode rows;
  private @Nullable Groups groups;

  SelectBinder(
      Context context,
      Surroundings surroundings,
      Query.Select select,
      Source from,
      List<Query.SortItem> order,
      RowLocks locks) {
    this.locks = locks;
    this.context = context;
    this.surroundings = surroundings;
    this.select = select;
    this.order = order;
    this.names = from.names();
    this.rows = from.rows();
  }

  /// @param limit null for all rows
  /// @param keepsTies whether the peers of the last row are returned too
  Draft bind(long offset, @Nullable Long limit, boolean keepsTies) {
    RelNode from = rows;
    while (true) {
      try {
        return bindClauses(offset, limit, keepsTies);
      } catch (SqlError error) {
        FunctionCall aggregate = context.outerAggregates.claim(names);
        if (aggregate == null || !claimed.add(aggregate)) {
          throw error;
        }
        context.countCopy(aggregate.at());
        rows = from;
        groups = null;
        windowCalls = List.of();
      }
    }
  }

  private Draft bindClauses(long offset, @Nullable Long limit, boolean keepsTies) {
    filter(select.where(), "WHERE");
    SelectList list = SelectList.of(select.items(), binder("SELECT").scope(), select.at());
    group(list);
    filter(select.having(), "HAVING");
    fillGaps(list);
    window(list);
    List<SortKey> tieBreakers = select.distinctOn().isEmpty() ? List.of() : takeInputOrder();
    List<Query.SortItem> on =
        select.distinctOn().stream().map(key -> new Query.SortItem(key, false, false)).toList();
    if (!on.isEmpty() && !order.isEmpty() && pickBeforeSets(list, on, tieBreakers)) {
      on = List.of();
    }
    ExpressionBinder binder = outputBinder(list);
    var values = new ArrayList<Operand>();
    for (SelectList.Item item : list.items()) {
      Integer key = itemKeys.get(values.size());
      values.add(
          key == null
              ? item.bind(binder)
              : new Operand.Typed(binder.stage().column(key), select.at()));
    }
    // Literals and parameters are the same in every row, and wait for the draft's user.
    var columns = new ArrayList<RexNode>();
    var outputs = new ArrayList<Operand>();
    for (Operand value : values) {
      if (value instanceof Operand.Typed(RexNode column, Position at)) {
        outputs.add(new Operand.Typed(Rex.input(columns.size(), Rex.type(column)), at));
        columns.add(column);
      } else {
        outputs.add(value);
      }
    }
    List<SortKey> sortKeys = sortKeys(order, "ORDER BY", list, values, columns, binder);
    List<SortKey> distinctKeys = sortKeys(on, "DISTINCT ON", list, values, columns, binder);
    List<SortKey> lastKeys =
        tieBreakers.stream()
            .map(key -> key.on(Algebra.column(columns, binder.stage().column(key.column()))))
            .toList();
    if (columns.isEmpty()) {
      columns.add(Rex.TRUE);
    }
    List<Writes.Lock> carried = RowLocks.carry(names.locks(), binder.stage().input(), columns);
    rows = Algebra.project(binder.stage().input(), columns, binder.stage().variables());
    if (select.isDistinct()) {
      locks.refuseWith("DISTINCT clause");
      rows = Algebra.distinct(rows);
    }
    if (!on.isEmpty()) {
      rows = firstOfEach(rows, distinctKeys, sortKeys, lastKeys);
    }
    if (keepsTies && limit != null && limit > 0) {
      locks.refuseWith("WITH TIES");
      rows =
          Window.cut(
              rows,
              List.of(),
              sortKeys,
              WindowCall.Kind.RANK,
              0,
              LongMath.saturatedAdd(offset, limit));
      limit = null;
    }
    boolean isCut = offset > 0 || limit != null;
    if (isCut) {
      context.noteUnrepeatable();
    }
    return carried.isEmpty() || (locks.isInherited() && !isCut)
        ? new Draft(sorted(sortKeys, offset, limit), list.names(), outputs, carried)
        : new Draft(
            Writes.lock(rows, carried, sortKeys, offset, limit), list.names(), outputs, List.of());
  }

  private RelNode sorted(List<SortKey> keys, long offset, @Nullable Long limit) {
    if (keys.isEmpty()) {
      return offset == 0 && limit == null ? rows : SortedInput.cut(rows, offset, limit);
    }
    return VolatileOutputs.sort(rows, keys, offset, limit);
  }

  /// The order that a subquery or a function gave the rows, which may add columns to them.
  private List<SortKey> takeInputOrder() {
    SortedInput input = groups == null ? SortedInput.of(rows) : SortedInput.unordered(rows);
    rows = input.rows();
    return input.order();
  }

  private ExpressionBinder binder(String clause) {
    return binder(clause, rows);
  }

  private ExpressionBinder binder(String clause, RelNode input) {
    ExpressionBinder binder = context.over(clause, surroundings, names, input, groups);
    for (int index = 0; index < windowCalls.size(); index++) {
      binder.scope().provide(windowCalls.get(index), firstWindowColumn + index);
    }
    return binder;
  }

  private void filter(@Nullable Expression condition, String clause) {
    if (condition != null) {
      rows = binder(clause).filter(condition);
    }
  }

  /// All that is computed after GROUP BY and HAVING.
  private Stream<Expression> results(SelectList list) {
    return Stream.of(
            list.expressions().stream(),
            select.distinctOn().stream(),
            order.stream().map(Query.SortItem::key))
        .flatMap(expressions -> expressions);
  }

  private void group(SelectList list) {
    var calls = new ArrayList<FunctionCall>();
    List<Expression> afterGrouping =
        Stream.of(
                results(list),
                Stream.ofNullable(select.having()),
                select.windows().stream().flatMap(named -> named.window().keys()))
            .flatMap(expressions -> expressions)
            .toList();
    afterGrouping.forEach(
        expression -> CallBinder.find(expression, GroupBinder::needsGroups, calls));
    calls.removeIf(
        call ->
            Aggregates.isAggregate(CallBinder.name(call))
                && OuterAggregates.owner(call, binder("SELECT").scope()) != null);
    calls.addAll(claimed);
    Query.GroupBy groupBy = select.groupBy();
    if (groupBy == null && select.having() == null && calls.isEmpty()) {
      return;
    }
    locks.refuseWith(
        groupBy != null
            ? "GROUP BY clause"
            : select.having() != null ? "HAVING clause" : "aggregate functions");
    var sets = setColumns();
    if (groupBy != null
        && Stream.concat(results(list), groupBy.keys().stream()).anyMatch(sets::occurIn)) {
      rows =
          sets.expand(
              groupBy.keys().stream()
                  .map(key -> list.expressionOf(key, binder("GROUP BY")))
                  .toList(),
              rows);
    }
    ExpressionBinder keyBinder = sets.binder("GROUP BY", rows);
    var arguments =
        new Scope("the argument of an aggregate", surroundings, names, keyBinder.stage(), null);
    boolean mayReadWholeRows = WholeRow.mayOccurIn(select);
    Predicate<String> mayBeUsed =
        column ->
            list.names().contains(column)
                || mayReadWholeRows
                || afterGrouping.stream().anyMatch(each -> DependentColumns.mayRead(each, column));
    UnaryOperator<List<RexNode>> dependents =
        keys ->
            DependentColumns.of(
                keys, names, keyBinder.stage(), context.environment.catalog(), mayBeUsed);
    GroupBinder.Grouped grouped =
        new GroupBinder(context, list, keyBinder, dependents)
            .bind(groupBy, calls, new ExpressionBinder(context, arguments));
    sets.provideTo(grouped.groups(), afterGrouping, rows);
    rows = grouped.rows();
    groups = grouped.groups();
    itemKeys = grouped.itemKeys();
  }

  private void fillGaps(SelectList list) {
    Query.GroupBy groupBy = select.groupBy();
    var calls = new ArrayList<FunctionCall>();
    Stream.concat(groupBy == null ? Stream.empty() : groupBy.keys().stream(), results(list))
        .forEach(expression -> CallBinder.find(expression, GapfillBinder.GAPFILL::equals, calls));
    if (calls.isEmpty()) {
      return;
    }
    if (groups == null || groupBy == null || groupBy.sets().size() > 1) {
      throw GapfillBinder.notAKey(calls.getFirst());
    }
    rows =
        new GapfillBinder(
                context,
                groups,
                input -> context.over("SELECT", surroundings, names, input, groups))
            .bind(rows, calls, select.where(), results(list).toList());
  }

  private void window(SelectList list) {
    var named = new NamedWindows(select.windows());
    var calls = new ArrayList<FunctionCall>();
    results(list).forEach(expression -> WindowBinder.find(expression, calls));
    if (!calls.isEmpty()) {
      locks.refuseWith("window functions");
      List<SortKey> inputOrder =
          calls.stream().anyMatch(call -> WindowBinder.takesInputOrder(call, named))
              ? takeInputOrder()
              : List.of();
      ExpressionBinder binder = binder("the arguments and keys of a window function");
      firstWindowColumn = binder.stage().width();
      rows = new WindowBinder(context, surroundings, binder, named, inputOrder).bind(calls);
      windowCalls = calls;
    }
  }

  /// The binder for the items and ORDER BY, after set-returning functions have made their rows.
  private ExpressionBinder outputBinder(SelectList list) {
    var sets = setColumns();
    rows = sets.expand(results(list).toList(), rows);
    if (!sets.isEmpty()) {
      locks.refuseWith("set-returning functions in the target list");
    }
    return sets.binder("SELECT", rows);
  }

  private SetColumns setColumns() {
    return new SetColumns(context, surroundings.relations(), this::binder);
  }

  /// As in PostgreSQL, set-returning functions that no key needs run after a sorted DISTINCT ON.
  /// Returns whether there are such, and so that has been applied.
  private boolean pickBeforeSets(
      SelectList list, List<Query.SortItem> on, List<SortKey> tieBreakers) {
    SetColumns sets = setColumns();
    if (list.expressions().stream().noneMatch(sets::occurIn)) {
      return false;
    }
    ExpressionBinder binder = binder("SELECT");
    List<RexNode> columns = Rex.inputs(rows);
    var keys = new ArrayList<SortKey>();
    for (Query.SortItem sort : Iterables.concat(on, order)) {
      SelectList.Item item = list.itemOf(sort.key(), "ORDER BY", binder);
      Expression written = item.value();
      if (written != null && sets.occurIn(written)) {
        return false;
      }
      int column = Algebra.column(columns, context.coercions.settle(item.bind(binder)));
      keys.add(new SortKey(column, sort.isDescending(), sort.nullsFirst()));
    }
    RelNode keyed = Algebra.project(binder.stage().input(), columns, binder.stage().variables());
    rows =
        firstOfEach(
            keyed, keys.subList(0, on.size()), keys.subList(on.size(), keys.size()), tieBreakers);
    return true;
  }

  /// The first row of each group of DISTINCT ON.
  private RelNode firstOfEach(
      RelNode input, List<SortKey> keys, List<SortKey> sortKeys, List<SortKey> tieBreakers) {
    locks.refuseWith("DISTINCT clause");
    context.noteUnrepeatable();
    List<Integer> partition = keys.stream().map(SortKey::column).distinct().toList();
    List<Integer> sorted = sortKeys.stream().map(SortKey::column).distinct().toList();
    if (!partition.containsAll(sorted.subList(0, Math.min(sorted.size(), partition.size())))) {
      throw SqlError.of(
              SqlState.INVALID_COLUMN_REFERENCE,
              "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
          .at(select.distinctOn().getFirst().at());
    }
    List<SortKey> all = Stream.concat(sortKeys.stream(), tieBreakers.stream()).toList();
    return Window.cut(input, partition, all, WindowCall.Kind.ROW_NUMBER, 0, 1L);
  }

  /// Adds the keys that are no items to `columns`.
  private List<SortKey> sortKeys(
      List<Query.SortItem> items,
      String clause,
      SelectList list,
      List<Operand> values,
      List<RexNode> columns,
      ExpressionBinder binder) {
    var keys = new ArrayList<SortKey>();
    for (Query.SortItem sort : items) {
      int item = list.indexOf(sort.key(), clause, values::get);
      Operand key = item < 0 ? binder.whole(sort.key()) : values.get(item);
      if (!(key instanceof Operand.Typed(RexNode value, Position at))) {
        continue;
      }
      // Two volatile items can look alike, so an item is found by its place.
      int column =
          item < 0
              ? columns.indexOf(value)
              : (int)
                  values.subList(0, item).stream().filter(Operand.Typed.class::isInstance).count();
      if (column < 0) {
        if (select.isDistinct()) {
          throw SqlError.of(
                  SqlState.INVALID_COLUMN_REFERENCE,
                  "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
              .at(at);
        }
        column = columns.size();
        columns.add(value);
      }
      keys.add(new SortKey(column, sort.isDescending(), sort.nullsFirst()));
    }
    return keys;
  }
}
