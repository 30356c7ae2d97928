package skein.sql.bind;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.SortKey;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.ColumnName;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Name;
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
  private final Map<Integer, Integer> itemKeys = new HashMap<>();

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
  Draft bind(long offset, @Nullable Long limit) {
    filter(select.where(), "WHERE");
    SelectList list = SelectList.of(select.items(), binder("SELECT").scope(), select.at());
    group(list);
    filter(select.having(), "HAVING");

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
    List<SortKey> sortKeys = sortKeys(list, values, columns, binder);
    if (columns.isEmpty()) {
      columns.add(Rex.TRUE);
    }
    List<Writes.Lock> carried = RowLocks.carry(names.locks(), binder.stage().input(), columns);
    rows = Algebra.project(binder.stage().input(), columns, binder.stage().variables());
    if (select.isDistinct()) {
      locks.refuseWith("DISTINCT clause");
      rows = Algebra.distinct(rows);
    }
    boolean isCut = offset > 0 || limit != null;
    if (isCut) {
      context.noteUnrepeatable();
    }
    return carried.isEmpty() || (locks.isInherited() && !isCut)
        ? new Draft(Algebra.sort(rows, sortKeys, offset, limit), list.names(), outputs, carried)
        : new Draft(
            Writes.lock(rows, carried, sortKeys, offset, limit), list.names(), outputs, List.of());
  }

  private ExpressionBinder binder(String clause) {
    return context.over(clause, surroundings, names, rows, groups);
  }

  private void filter(@Nullable Expression condition, String clause) {
    if (condition != null) {
      rows = binder(clause).filter(condition);
    }
  }

  private void group(SelectList list) {
    var calls = new ArrayList<FunctionCall>();
    List<Expression> afterGrouping =
        Stream.of(
                list.expressions().stream(),
                Stream.ofNullable(select.having()),
                order.stream().map(Query.SortItem::key))
            .flatMap(expressions -> expressions)
            .toList();
    afterGrouping.forEach(
        expression -> CallBinder.find(expression, Aggregates::isAggregate, calls));
    List<Expression> groupBy = select.groupBy();
    if (groupBy == null && select.having() == null && calls.isEmpty()) {
      return;
    }
    locks.refuseWith(
        groupBy != null
            ? "GROUP BY clause"
            : select.having() != null ? "HAVING clause" : "aggregate functions");
    ExpressionBinder keyBinder = binder("GROUP BY");
    Stage input = keyBinder.stage();
    var keys =
        new ArrayList<>(groupBy == null ? List.<RexNode>of() : keys(groupBy, list, keyBinder));
    Predicate<String> mayBeUsed =
        column ->
            list.names().contains(column)
                || afterGrouping.stream().anyMatch(each -> DependentColumns.mayRead(each, column));
    keys.addAll(DependentColumns.of(keys, names, input, context.environment.catalog(), mayBeUsed));
    var argumentBinder =
        new ExpressionBinder(
            context, new Scope("the argument of an aggregate", surroundings, names, input, null));
    List<Aggregation> aggregations =
        calls.stream()
            .map(call -> Aggregates.bind(call, argumentBinder, context.coercions))
            .toList();
    if (!aggregations.stream().allMatch(Aggregates::isRepeatable)) {
      context.noteUnrepeatable();
    }
    rows = Algebra.aggregate(input.input(), keys, aggregations, input.variables());
    groups = new Groups(input, keys, calls, Lists.transform(aggregations, Aggregation::type));
  }

  private List<RexNode> keys(List<Expression> groupBy, SelectList list, ExpressionBinder binder) {
    var keys = new ArrayList<RexNode>();
    IntFunction<Operand> items = index -> list.items().get(index).bind(binder);
    for (Expression key : groupBy) {
      // Unlike in ORDER BY, a column of the input hides an item of the same name.
      boolean isColumn = key instanceof ColumnName(Name name) && binder.scope().owns(name);
      int item = isColumn ? -1 : list.indexOf(key, "GROUP BY", items);
      if (item < 0) {
        keys.add(context.coercions.settle(binder.whole(key)));
      } else if (itemKeys.putIfAbsent(item, keys.size()) == null) {
        keys.add(context.coercions.settle(items.apply(item)));
      }
    }
    return keys;
  }

  /// The binder for the items and ORDER BY, after a set-returning function has made its rows.
  private ExpressionBinder outputBinder(SelectList list) {
    FunctionCall series = SeriesCalls.find(list.expressions());
    if (series == null) {
      return binder("SELECT");
    }
    locks.refuseWith("set-returning functions in the target list");
    rows =
        SeriesCalls.bind(
            series, binder("the argument of a set-returning function"), context.coercions);
    ExpressionBinder binder = binder("SELECT");
    binder.scope().provide(series, binder.stage().width() - 1);
    return binder;
  }

  /// Adds the keys that are no items to `columns`.
  private List<SortKey> sortKeys(
      SelectList list, List<Operand> values, List<RexNode> columns, ExpressionBinder binder) {
    var keys = new ArrayList<SortKey>();
    for (Query.SortItem sort : order) {
      int item = list.indexOf(sort.key(), "ORDER BY", values::get);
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
