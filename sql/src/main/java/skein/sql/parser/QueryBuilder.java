package skein.sql.parser;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.plan.PlanNode;
import skein.sql.syntax.Expression;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.FromItem.Join;
import skein.sql.syntax.Locking;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;
import skein.sql.syntax.Query.CommonTable;
import skein.sql.syntax.Query.Ordered;
import skein.sql.syntax.Query.Output;
import skein.sql.syntax.Query.Select;
import skein.sql.syntax.Query.SelectItem;
import skein.sql.syntax.Query.SetOperation;
import skein.sql.syntax.Query.SetOperator;
import skein.sql.syntax.Query.SortItem;
import skein.sql.syntax.Query.Star;
import skein.sql.syntax.Query.Values;
import skein.sql.syntax.Query.With;

/// Builds queries from their parse trees.
final class QueryBuilder {
  private final Nesting nesting = new Nesting();
  private final ExpressionBuilder expressions = new ExpressionBuilder(this, nesting);

  private final Multiset<String> namedTables = HashMultiset.create();
  private boolean hasChanges;
  private SqlParser.@Nullable IntoContext allowedInto;

  ExpressionBuilder expressions() {
    return expressions;
  }

  Query build(SqlParser.SubqueryContext subquery) {
    return build(subquery.query());
  }

  Query build(SqlParser.QueryContext query) {
    return with(query.with(), () -> body(query.queryBody()));
  }

  Query build(SqlParser.DataContext data) {
    return with(
        data.with(),
        () ->
            data.queryBody() != null ? body(data.queryBody()) : modification(data.modification()));
  }

  /// Takes the INTO of a whole statement's first SELECT. Any other INTO is an error.
  SqlParser.@Nullable IntoContext takeInto(SqlParser.DataContext data) {
    SqlParser.QueryTermContext term =
        data.queryBody() == null ? null : data.queryBody().queryTerm();
    while (term instanceof SqlParser.SetOperationContext operation) {
      term = operation.queryTerm(0);
    }
    allowedInto = term instanceof SqlParser.SelectContext select ? select.into() : null;
    return allowedInto;
  }

  /// Whether anything built so far writes or locks rows.
  boolean hasChanges() {
    return hasChanges;
  }

  private Query modification(SqlParser.ModificationContext modification) {
    hasChanges = true;
    return modification.accept(new ModificationBuilder(this));
  }

  private Query with(SqlParser.@Nullable WithContext with, Supplier<Query> bodyBuilder) {
    if (with == null) {
      return bodyBuilder.get();
    }
    List<SqlParser.CommonTableContext> written = with.commonTable();
    List<Name> names = written.stream().map(table -> Names.of(table.identifier())).toList();
    List<Integer> usesBefore = names.stream().map(name -> namedTables.count(name.last())).toList();
    nesting.enter(Tokens.at(with));
    var queries = new ArrayList<Query>();
    var ownUses = new ArrayList<Integer>();
    for (var table : written) {
      String name = names.get(queries.size()).last();
      int before = namedTables.count(name);
      queries.add(table.data() != null ? build(table.data()) : modification(table.modification()));
      ownUses.add(namedTables.count(name) - before);
    }
    nesting.leave();
    Query body = bodyBuilder.get();
    var tables = new ArrayList<CommonTable>();
    for (int index = 0; index < written.size(); index++) {
      Name name = names.get(index);
      boolean isShared =
          namedTables.count(name.last()) - usesBefore.get(index) - ownUses.get(index) > 1;
      boolean isRecursive = with.RECURSIVE() != null && ownUses.get(index) > 0;
      tables.add(
          new CommonTable(
              name,
              Names.list(written.get(index).names()),
              queries.get(index),
              isShared,
              isRecursive,
              written.get(index).MATERIALIZED() != null && written.get(index).NOT() == null,
              search(written.get(index).searchClause()),
              cycle(written.get(index).cycleClause())));
    }
    return new With(tables, with.RECURSIVE() != null, body);
  }

  private static Query.@Nullable Search search(SqlParser.@Nullable SearchClauseContext clause) {
    return clause == null
        ? null
        : new Query.Search(
            clause.DEPTH() != null,
            clause.by.stream().map(Names::of).toList(),
            Names.of(clause.sequence));
  }

  private Query.@Nullable Cycle cycle(SqlParser.@Nullable CycleClauseContext clause) {
    if (clause == null) {
      return null;
    }
    Position at = Tokens.at(clause);
    return new Query.Cycle(
        clause.by.stream().map(Names::of).toList(),
        Names.of(clause.mark),
        clause.on == null ? new Expression.BooleanLiteral(true, at) : expressions.build(clause.on),
        clause.off == null
            ? new Expression.BooleanLiteral(false, at)
            : expressions.build(clause.off),
        Names.of(clause.path));
  }

  private FromItem.Named named(
      SqlParser.QualifiedNameContext table, FromItem.@Nullable Alias alias) {
    Name name = Names.of(table);
    namedTables.add(name.toString());
    return new FromItem.Named(name, alias);
  }

  private Query body(SqlParser.QueryBodyContext body) {
    Query query = term(body.queryTerm());
    if (body.getChildCount() == 1) {
      return query;
    }
    var ordered =
        new Ordered(
            query,
            body.orderBy() == null ? List.of() : sortItems(body.orderBy().sortItem()),
            body.limit() == null ? null : limit(body.limit()),
            body.limit() != null && body.limit().TIES() != null,
            body.offset() == null ? null : expressions.build(body.offset().expression()),
            body.lockings() == null
                ? List.of()
                : body.lockings().locking().stream().map(this::locking).toList(),
            Tokens.at(body));
    return query instanceof Ordered inner ? merge(inner, ordered, body) : ordered;
  }

  /// Parentheses do not separate a query from these clauses: they all apply together.
  private static Ordered merge(Ordered inner, Ordered outer, SqlParser.QueryBodyContext body) {
    if ((!inner.order().isEmpty() && !outer.order().isEmpty())
        || (inner.limit() != null && outer.limit() != null)
        || (inner.offset() != null && outer.offset() != null)) {
      throw Tokens.syntaxError(
          "multiple ORDER BY, LIMIT or OFFSET clauses not allowed", body.getStop());
    }
    return new Ordered(
        inner.body(),
        inner.order().isEmpty() ? outer.order() : inner.order(),
        inner.limit() == null ? outer.limit() : inner.limit(),
        inner.keepsTies() || outer.keepsTies(),
        inner.offset() == null ? outer.offset() : inner.offset(),
        Stream.concat(inner.locks().stream(), outer.locks().stream()).toList(),
        outer.at());
  }

  private Locking locking(SqlParser.LockingContext clause) {
    hasChanges = true;
    boolean hasKey = clause.KEY() != null;
    Locking.Strength strength =
        clause.UPDATE() != null
            ? (hasKey ? Locking.Strength.NO_KEY_UPDATE : Locking.Strength.UPDATE)
            : (hasKey ? Locking.Strength.KEY_SHARE : Locking.Strength.SHARE);
    PlanNode.Claim.Waiting waiting =
        clause.NOWAIT() != null
            ? PlanNode.Claim.Waiting.NOWAIT
            : clause.LOCKED() != null
                ? PlanNode.Claim.Waiting.SKIP_LOCKED
                : PlanNode.Claim.Waiting.WAIT;
    return new Locking(
        strength,
        clause.qualifiedName().stream().map(Names::of).toList(),
        waiting,
        Tokens.at(clause));
  }

  private @Nullable Expression limit(SqlParser.LimitContext limit) {
    if (limit.LIMIT() != null) {
      return expressions.optional(limit.expression());
    }
    return limit.operand() == null
        ? new Expression.NumberLiteral(BigDecimal.ONE, true, Tokens.at(limit))
        : expressions.build(limit.operand());
  }

  List<SortItem> sortItems(List<SqlParser.SortItemContext> items) {
    var built = new ArrayList<SortItem>();
    for (var item : items) {
      boolean isDescending =
          item.DESC() != null || (item.using != null && item.using.getText().equals(">"));
      boolean nullsFirst = item.NULLS() == null ? isDescending : item.FIRST() != null;
      Expression key = expressions.build(item.expression());
      // The fields of a row always sort with NULL as the greatest value.
      boolean isRow = key instanceof Expression.Row;
      for (Expression field : keyFields(key)) {
        built.add(new SortItem(field, isDescending, isRow ? isDescending : nullsFirst));
      }
    }
    return built;
  }

  /// To sort or partition by a row is to do so by its fields. A number among them is no position.
  static List<Expression> keyFields(Expression key) {
    return key instanceof Expression.Row row
            && row.operands().stream().noneMatch(Expression.NumberLiteral.class::isInstance)
        ? keyFields(row.operands())
        : List.of(key);
  }

  static List<Expression> keyFields(List<Expression> keys) {
    return keys.stream().flatMap(key -> keyFields(key).stream()).toList();
  }

  private Query term(SqlParser.QueryTermContext term) {
    Position at = Tokens.at(term);
    nesting.enter(at);
    Query query =
        switch (term) {
          case SqlParser.SelectContext select -> select(select);
          case SqlParser.SetOperationContext operation -> setOperation(operation);
          case SqlParser.ValuesContext values -> values(values);
          case SqlParser.NestedQueryContext nested -> build(nested.subquery());
          case SqlParser.WholeTableContext table -> {
            FromItem from = named(table.qualifiedName(), null);
            yield Select.of(new Star(null, at), List.of(from), at);
          }
          default -> throw Tokens.syntaxError(term.getStart());
        };
    nesting.leave();
    return query;
  }

  private Query setOperation(SqlParser.SetOperationContext operation) {
    var terms = new ArrayList<SqlParser.QueryTermContext>();
    SqlParser.QueryTermContext rest = operation;
    while (rest instanceof SqlParser.SetOperationContext run
        && run.operator.getType() == operation.operator.getType()
        && isAll(run) == isAll(operation)) {
      terms.add(run.queryTerm(1));
      rest = run.queryTerm(0);
    }
    terms.add(rest);
    var inputs = new ArrayList<Query>();
    for (var term : terms.reversed()) {
      inputs.add(term(term));
    }
    SetOperator operator =
        switch (operation.operator.getType()) {
          case SqlParser.UNION -> SetOperator.UNION;
          case SqlParser.INTERSECT -> SetOperator.INTERSECT;
          default -> SetOperator.EXCEPT;
        };
    return new SetOperation(operator, isAll(operation), inputs, Tokens.at(operation.operator));
  }

  private static boolean isAll(SqlParser.SetOperationContext operation) {
    return operation.quantifier() != null && operation.quantifier().ALL() != null;
  }

  private Query values(SqlParser.ValuesContext values) {
    var rows = new ArrayList<List<Expression>>();
    for (var row : values.valuesRow()) {
      rows.add(valuesRow(row));
      if (rows.getLast().size() != rows.getFirst().size()) {
        throw Tokens.syntaxError("VALUES lists must all be the same length", row.getStart());
      }
    }
    return new Values(rows);
  }

  List<Expression> valuesRow(SqlParser.ValuesRowContext row) {
    return row.expressions() != null
        ? expressions.list(row.expressions())
        : expressions.sole(row.soleSubquery());
  }

  private Query select(SqlParser.SelectContext select) {
    if (select.into() != null && !select.into().equals(allowedInto)) {
      throw Tokens.syntaxError("SELECT ... INTO is not allowed here", select.into().getStart());
    }
    var items = new ArrayList<SelectItem>();
    for (var item : select.selectItem()) {
      items.add(selectItem(item));
    }
    List<FromItem> from = fromItems(select.fromItem());
    return new Select(
        select.quantifier() != null && select.quantifier().DISTINCT() != null,
        select.soleSubquery() != null
            ? expressions.sole(select.soleSubquery())
            : keyFields(expressions.list(select.distinctOn)),
        items,
        from,
        expressions.optional(select.where),
        select.GROUP() == null
            ? null
            : new GroupByBuilder(expressions)
                .build(
                    select.groupItem(),
                    select.repeats != null && select.repeats.getType() == SqlParser.DISTINCT),
        expressions.optional(select.having),
        select.namedWindow().stream().map(new WindowBuilder(this)::build).toList(),
        Tokens.at(select));
  }

  SelectItem selectItem(SqlParser.SelectItemContext item) {
    if (item.expression() == null) {
      var table = item.qualifiedName();
      return new Star(table == null ? null : Names.of(table), Tokens.at(item));
    }
    var label = item.label() != null ? item.label() : item.bareLabel();
    return new Output(
        expressions.build(item.expression()), label == null ? null : Names.text(label));
  }

  List<FromItem> fromItems(List<SqlParser.FromItemContext> items) {
    var from = new ArrayList<FromItem>();
    for (var item : items) {
      Nesting.check(from.size(), Tokens.at(item));
      from.add(fromItem(item));
    }
    return from;
  }

  FromItem fromItem(SqlParser.FromItemContext item) {
    FromItem joined = fromPrimary(item.fromPrimary());
    List<SqlParser.JoinContext> joins = item.join();
    for (var join : joins) {
      nesting.enter(Tokens.at(join));
      FromItem right =
          join.fromItem() != null ? fromItem(join.fromItem()) : fromPrimary(join.fromPrimary());
      joined = new Join(kind(join.joinKind()), joined, right, condition(join), Tokens.at(join));
    }
    joins.forEach(_ -> nesting.leave());
    return joined;
  }

  private static Join.Kind kind(SqlParser.@Nullable JoinKindContext kind) {
    return switch (kind == null ? SqlParser.INNER : kind.getStart().getType()) {
      case SqlParser.LEFT -> Join.Kind.LEFT;
      case SqlParser.RIGHT -> Join.Kind.RIGHT;
      case SqlParser.FULL -> Join.Kind.FULL;
      default -> Join.Kind.INNER;
    };
  }

  private FromItem.Condition condition(SqlParser.JoinContext join) {
    if (join.ON() != null) {
      return new FromItem.On(expressions.build(join.expression()));
    }
    if (join.USING() != null) {
      return new FromItem.Using(Names.list(join.names()));
    }
    return join.NATURAL() != null ? new FromItem.Natural() : new FromItem.Cross();
  }

  private FromItem fromPrimary(SqlParser.FromPrimaryContext primary) {
    var named = primary.getRuleContext(SqlParser.AliasContext.class, 0);
    FromItem.Alias alias =
        named == null
            ? null
            : new FromItem.Alias(Names.of(named.identifier()), Names.list(named.names()));
    return switch (primary) {
      case SqlParser.NamedTableContext table when table.sample() != null ->
          new FromItem.Sampled(
              named(table.qualifiedName(), alias),
              Names.of(table.sample().identifier()),
              expressions.build(table.sample().expression()));
      case SqlParser.NamedTableContext table -> named(table.qualifiedName(), alias);
      case SqlParser.DerivedTableContext derived ->
          new FromItem.Derived(build(derived.subquery()), derived.LATERAL() != null, alias);
      case SqlParser.FunctionTableContext function ->
          ArrayBuilder.functionRows(function, alias, expressions);
      case SqlParser.NestedJoinContext nested -> {
        FromItem join = fromItem(nested.fromItem());
        if (!(join instanceof Join)) {
          throw Tokens.syntaxError(nested.CLOSE().getSymbol());
        }
        yield alias == null ? join : new FromItem.Aliased(join, alias);
      }
      default -> throw Tokens.syntaxError(primary.getStart());
    };
  }
}
