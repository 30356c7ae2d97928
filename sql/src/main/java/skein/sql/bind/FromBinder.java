package skein.sql.bind;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.sql.bind.Namespace.Range;
import skein.sql.bind.Namespace.Slot;
import skein.sql.command.Field;
import skein.sql.command.SystemView;
import skein.sql.parser.SqlText;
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
import skein.sql.syntax.Statement;

/// Binds a FROM clause.
final class FromBinder {
  private static final int CACHED_VIEWS = 256;
  private static final LoadingCache<String, Query> VIEW_QUERIES =
      CacheBuilder.newBuilder()
          .maximumSize(CACHED_VIEWS)
          .build(
              CacheLoader.from(
                  sql -> ((Statement.Select) SqlText.statement(sql).statement()).query()));

  private final Context context;
  private final Surroundings surroundings;

  FromBinder(Context context, Surroundings surroundings) {
    this.context = context;
    this.surroundings = surroundings;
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
      case Derived derived -> {
        var binder = new QueryBinder(context, derived.isLateral() ? lateral : surroundings);
        yield source(binder.bind(derived.query()), Namespace.UNNAMED, null, derived.alias());
      }
      case FunctionRows function -> function(function, lateral);
      case Aliased aliased -> aliased(bind(aliased.join(), lateral), aliased.alias());
      case Join join -> {
        Source left = bind(join.left(), lateral);
        Scope leftScope = context.over("FROM", lateral, left.names(), left.rows(), null).scope();
        Source right = bind(join.right(), leftScope.inside());
        yield new JoinBinder(context, surroundings, join, left, leftScope.stage(), right).bind();
      }
    };
  }

  private Source named(Name name, @Nullable Alias alias) {
    CommonTable common = name.isQualified() ? null : surroundings.commonTables().get(name.last());
    if (common != null) {
      return source(common.use(name), name.last(), null, alias);
    }
    Relations relations = surroundings.relations();
    Relation relation = relations.find(name);
    if (relation != null) {
      List<String> columns = Lists.transform(relation.columns(), Column::name);
      RelNode rows =
          switch (relation) {
            case Table table -> context.algebra.scan(table);
            case View view -> expand(view, name.at());
            case Sequence _ ->
                throw SqlError.unsupported("reading a sequence as a table").at(name.at());
          };
      List<Slot> hidden =
          relation instanceof Table
              ? List.of(new Slot(Column.SEGMENT_ID.name(), columns.size()))
              : List.of();
      return source(
          new BoundQuery(rows, columns), name.last(), relation.name().schema(), hidden, alias);
    }
    SystemView view = relations.findSystemView(name);
    if (view == null) {
      throw relations.missing("relation", name);
    }
    var supplied =
        new PlanNode.Supplied(view.name(), view.fields().stream().map(Field::type).toList());
    var rows =
        new BoundQuery(
            context.algebra.external(supplied), Lists.transform(view.fields(), Field::name));
    return source(rows, name.last(), view.name().schema(), alias);
  }

  private RelNode expand(View view, Position at) {
    context.countCopy(at);
    context.nesting.enter(at);
    var binder = new QueryBinder(context, Surroundings.of(surroundings.relations().within(view)));
    RelNode rows = binder.bind(VIEW_QUERIES.getUnchecked(view.sql())).rows();
    context.nesting.leave();
    return rows;
  }

  /// A function in FROM is the only item of a SELECT without FROM, and is always lateral.
  private Source function(FunctionRows function, Surroundings lateral) {
    Expression.FunctionCall call = function.call();
    var aggregates = new ArrayList<Expression.FunctionCall>();
    CallBinder.find(call, Aggregates::isAggregate, aggregates);
    if (!aggregates.isEmpty()) {
      throw SqlError.of(
              SqlState.GROUPING_ERROR, "aggregate functions are not allowed in functions in FROM")
          .at(aggregates.getFirst().at());
    }
    Alias alias = function.alias();
    String name = (alias == null ? call.name() : alias.name()).last();
    var select =
        new Query.Select(
            false, List.of(new Query.Output(call, name)), List.of(), null, null, null, call.at());
    return source(new QueryBinder(context, lateral).bind(select), name, null, alias);
  }

  private static Source aliased(Source join, Alias alias) {
    List<Slot> columns = join.names().columns();
    List<String> names =
        BoundQuery.rename(Lists.transform(columns, Slot::name), alias.columns(), alias.name());
    var renamed = new ArrayList<Slot>();
    columns.forEach(column -> renamed.add(new Slot(names.get(renamed.size()), column.index())));
    return new Source(
        join.rows(), Namespace.of(new Range(alias.name().last(), null, renamed, List.of())));
  }

  static Source unnamed(BoundQuery query) {
    return source(query, Namespace.UNNAMED, null, null);
  }

  private static Source source(
      BoundQuery query, String name, @Nullable String schema, @Nullable Alias alias) {
    return source(query, name, schema, List.of(), alias);
  }

  private static Source source(
      BoundQuery query,
      String name,
      @Nullable String schema,
      List<Slot> hidden,
      @Nullable Alias alias) {
    Range range =
        alias == null
            ? new Range(name, schema, Namespace.slots(query.names()), hidden)
            : new Range(
                alias.name().last(),
                null,
                Namespace.slots(BoundQuery.rename(query.names(), alias.columns(), alias.name())),
                hidden);
    return new Source(query.rows(), Namespace.of(range));
  }
}
