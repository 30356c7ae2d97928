package skein.sql.bind;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Materialization;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.sql.algebra.Rex;
import skein.sql.bind.Namespace.Range;
import skein.sql.bind.Namespace.Slot;
import skein.sql.command.Field;
import skein.sql.command.SystemView;
import skein.sql.syntax.Expression;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.FromItem.Alias;
import skein.sql.syntax.FromItem.Aliased;
import skein.sql.syntax.FromItem.Cross;
import skein.sql.syntax.FromItem.Derived;
import skein.sql.syntax.FromItem.FunctionRows;
import skein.sql.syntax.FromItem.Join;
import skein.sql.syntax.FromItem.Named;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Binds a FROM clause.
final class FromBinder {
  private final Context context;
  private final Surroundings surroundings;
  private final RowLocks locks;

  private final boolean marksRows;

  FromBinder(Context context, Surroundings surroundings, RowLocks locks) {
    this(context, surroundings, locks, false);
  }

  /// @param marksRows whether the tables of joins get the column [Namespace#PRESENT]
  FromBinder(Context context, Surroundings surroundings, RowLocks locks, boolean marksRows) {
    this.marksRows = marksRows;
    this.context = context;
    this.surroundings = surroundings;
    this.locks = locks;
  }

  Source bind(List<FromItem> items, Position at) {
    if (items.isEmpty()) {
      return new Source(context.algebra.oneRow(), Namespace.EMPTY);
    }
    FromItem all = items.getFirst();
    for (FromItem next : items.subList(1, items.size())) {
      all = new Join(Join.Kind.INNER, all, next, new Cross(), at);
    }
    return bind(all, surroundings);
  }

  /// @param lateral the surroundings with the tables to the left of `item` added
  private Source bind(FromItem item, Surroundings lateral) {
    return switch (item) {
      case Named named -> named(named.name(), named.alias());
      case FromItem.Sampled sampled -> sampled(sampled);
      case Derived derived -> {
        var binder = new QueryBinder(context, derived.isLateral() ? lateral : surroundings);
        Alias alias = derived.alias();
        RowLocks applying = locks.of(alias == null ? Namespace.UNNAMED : alias.name().last());
        yield source(binder.bind(derived.query(), applying), Namespace.UNNAMED, null, alias);
      }
      case FunctionRows function -> function(function, lateral);
      case Aliased aliased -> aliased(bind(aliased.join(), lateral), aliased.alias());
      case Join join -> {
        Source left = side(join.left(), lateral);
        Scope leftScope = context.over("FROM", lateral, left.names(), left.rows(), null).scope();
        Source right = side(join.right(), leftScope.inside());
        checkLocksOnlyStoredRows(join.kind(), left, right);
        yield new JoinBinder(context, surroundings, join, left, leftScope.stage(), right).bind();
      }
    };
  }

  private Source side(FromItem item, Surroundings lateral) {
    Source source = bind(item, lateral);
    if (!marksRows || item instanceof Join) {
      return source;
    }
    var columns = new ArrayList<RexNode>(Rex.inputs(source.rows()));
    columns.add(Rex.TRUE);
    return new Source(
        Draft.project(source.rows(), columns), source.names().withPresent(source.width()));
  }

  private void checkLocksOnlyStoredRows(Join.Kind kind, Source left, Source right) {
    boolean leftIsNullable = kind == Join.Kind.RIGHT || kind == Join.Kind.FULL;
    boolean rightIsNullable = kind == Join.Kind.LEFT || kind == Join.Kind.FULL;
    if ((leftIsNullable && !left.names().locks().isEmpty())
        || (rightIsNullable && !right.names().locks().isEmpty())) {
      locks.refuseFor("the nullable side of an outer join");
    }
  }

  private Source named(Name name, @Nullable Alias alias) {
    String visibleName = (alias == null ? name : alias.name()).last();
    CommonTable common = name.isQualified() ? null : surroundings.commonTables().get(name.last());
    if (common != null) {
      locks.refuseIfNamed(visibleName, "a WITH query");
      return source(common.use(name), name.last(), null, alias);
    }
    Relations relations = surroundings.relations();
    Relation relation = relations.find(name);
    if (relation != null) {
      return stored(relation, name, alias, locks.of(visibleName));
    }
    SystemView view = relations.findSystemView(name);
    if (view == null) {
      throw relations.missing("relation", name);
    }
    locks.of(visibleName).refuseFor("a system view");
    var supplied =
        new PlanNode.Supplied(view.name(), view.fields().stream().map(Field::type).toList());
    var rows =
        new BoundQuery(
            context.algebra.external(supplied), Lists.transform(view.fields(), Field::name));
    return source(rows, name.last(), view.name().schema(), alias);
  }

  private Source sampled(FromItem.Sampled sampled) {
    Name name = sampled.table().name();
    Source table = named(name, sampled.table().alias());
    if ((!name.isQualified() && surroundings.commonTables().containsKey(name.last()))
        || !(surroundings.relations().find(name) instanceof Table)) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "TABLESAMPLE clause can only be applied to tables and materialized views")
          .at(name.at());
    }
    return new Source(Sample.of(table.rows(), sampled, context, surroundings), table.names());
  }

  private Source stored(Relation relation, Name name, @Nullable Alias alias, RowLocks applying) {
    BoundQuery query =
        switch (relation) {
          case Table table -> scan(table, (alias == null ? name : alias.name()).last(), applying);
          case View view -> expand(view, name.at(), applying);
          case Sequence _ ->
              throw SqlError.unsupported("reading a sequence as a table").at(name.at());
        };
    List<Slot> hidden =
        relation instanceof Table
            ? List.of(new Slot(Column.SEGMENT_ID.name(), relation.columns().size()))
            : List.of();
    String schema = surroundings.relations().seen(relation).name().schema();
    return source(query, new Range(name.last(), schema, slots(relation), hidden), alias);
  }

  /// The columns of a relation, as the query knows them.
  private List<Slot> slots(Relation relation) {
    var positions = new HashMap<Integer, Integer>();
    relation.columns().forEach(column -> positions.put(column.id(), positions.size()));
    // A column that is gone keeps its place among the names, and nothing reads it.
    return surroundings.relations().seen(relation).columns().stream()
        .map(
            column ->
                new Slot(
                    column.name(),
                    positions.getOrDefault(column.id(), 0),
                    new Namespace.Origin(relation.id(), column.id())))
        .toList();
  }

  private BoundQuery scan(Table table, String alias, RowLocks applying) {
    checkReadable(table, applying);
    List<String> names = Lists.transform(table.columns(), Column::name);
    if (applying.isEmpty()) {
      return new BoundQuery(context.algebra.scan(table, alias), names);
    }
    context.effects.lock(table, applying.strength());
    return new BoundQuery(
        context.algebra.scanWithRowIds(table, alias),
        names,
        List.of(applying.lock(RowLocks.ids(table, 0))));
  }

  private void checkReadable(Table table, RowLocks applying) {
    Materialization source = table.materialization();
    String name = table.name().name();
    if (source != null && !applying.isEmpty()) {
      throw SqlError.of(
          SqlState.WRONG_OBJECT_TYPE, "cannot lock rows in materialized view \"%s\"", name);
    }
    if (source != null && !source.isPopulated() && !context.readsNoRows) {
      throw SqlError.of(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
              "materialized view \"%s\" has not been populated",
              name)
          .hint("Use the REFRESH MATERIALIZED VIEW command.");
    }
  }

  private BoundQuery expand(View view, Position at, RowLocks applying) {
    context.countCopy(at);
    context.nesting.enter(at);
    var binder =
        new QueryBinder(
            context, Surroundings.of(surroundings.relations().within(view.references())));
    BoundQuery query = binder.bind(StoredText.query(view.sql()), applying);
    context.nesting.leave();
    return query;
  }

  /// A function in FROM is always lateral. An ordinary one is the only item of a SELECT without
  /// FROM.
  private Source function(FunctionRows function, Surroundings lateral) {
    Expression.FunctionCall call = function.call();
    var aggregates = new ArrayList<Expression.FunctionCall>();
    function.calls().forEach(each -> CallBinder.find(each, Aggregates::isAggregate, aggregates));
    if (!aggregates.isEmpty()) {
      throw SqlError.of(
              SqlState.GROUPING_ERROR, "aggregate functions are not allowed in functions in FROM")
          .at(aggregates.getFirst().at());
    }
    Alias alias = function.alias();
    String name = (alias == null ? call.name() : alias.name()).last();
    locks.refuseIfNamed(name, "a function");
    Source own =
        lateral.relations().hasRoutines(call.name())
                && call.isPlain()
                && function.calls().size() == 1
                && !function.hasOrdinality()
                && function.types().isEmpty()
            ? routine(call, name, alias, lateral)
            : null;
    if (own != null) {
      return own;
    }
    if (FunctionTable.isNeededFor(function)) {
      var table = FunctionTable.bind(function, name, context, lateral);
      return source(
          table.query(),
          new Range(name, null, Namespace.slots(table.query().names()), table.hidden()),
          alias);
    }
    var select = Query.Select.of(new Query.Output(call, name), List.of(), call.at());
    return source(new QueryBinder(context, lateral).bind(select), name, null, alias);
  }

  /// Null unless the call means a user's function that returns rows, or a named value.
  private @Nullable Source routine(
      Expression.FunctionCall written, String name, @Nullable Alias alias, Surroundings lateral) {
    ExpressionBinder caller =
        context.over("functions in FROM", lateral, Namespace.EMPTY, context.algebra.oneRow(), null);
    RoutineCalls.Call call =
        new RoutineCalls(context, caller)
            .resolve(written, NamedArguments.bindValues(written, caller));
    if (call == null || !(call.routine().body() instanceof Routine.Sql)) {
      return null;
    }
    Routine routine = call.routine();
    List<SqlType> types;
    List<Slot> slots;
    if (routine.result() instanceof Routine.RowOf(QualifiedName rowType)) {
      Relation relation = lateral.relations().rowType(routine, rowType);
      types = Lists.transform(relation.columns(), Column::type);
      slots = slots(relation);
    } else {
      List<Routine.Value> values = routine.resultValues();
      types = Lists.transform(values, Routine.Value::type);
      var names = new ArrayList<String>();
      for (Routine.Value value : values) {
        String unnamed = values.size() == 1 ? name : "column" + (names.size() + 1);
        names.add(value.name().isEmpty() ? unnamed : value.name());
      }
      slots = Namespace.slots(names);
    }
    RelNode rows = new RoutineBody(context, call, caller, written.at()).rows(types);
    return source(new BoundQuery(rows, List.of()), new Range(name, null, slots, List.of()), alias);
  }

  private Source aliased(Source join, Alias alias) {
    locks.refuseIfNamed(alias.name().last(), "a join");
    var range =
        new Range(alias.name().last(), null, renamed(join.names().columns(), alias), List.of());
    return new Source(join.rows(), Namespace.of(range).withLocks(join.names().locks()));
  }

  static Source unnamed(BoundQuery query) {
    return source(query, Namespace.UNNAMED, null, null);
  }

  private static Source source(
      BoundQuery query, String name, @Nullable String schema, @Nullable Alias alias) {
    return source(query, new Range(name, schema, Namespace.slots(query.names()), List.of()), alias);
  }

  private static Source source(BoundQuery query, Range own, @Nullable Alias alias) {
    Range range =
        alias == null
            ? own
            : new Range(alias.name().last(), null, renamed(own.columns(), alias), own.hidden());
    return new Source(query.rows(), Namespace.of(range).withLocks(query.locks()));
  }

  private static List<Slot> renamed(List<Slot> columns, Alias alias) {
    List<String> names =
        BoundQuery.rename(Lists.transform(columns, Slot::name), alias.columns(), alias.name());
    return Streams.zip(columns.stream(), names.stream(), Slot::named).toList();
  }
}
