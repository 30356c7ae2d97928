package skein.sql.parser;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Builds INSERT, UPDATE, DELETE and MERGE from their parse trees.
final class ModificationBuilder extends SqlBaseVisitor<Modification> {
  private final QueryBuilder queries;
  private final ExpressionBuilder expressions;

  ModificationBuilder(QueryBuilder queries) {
    this.queries = queries;
    this.expressions = queries.expressions();
  }

  @Override
  public Modification visitInsert(SqlParser.InsertContext tree) {
    if (tree.query() == null) {
      requireNothingFilled(tree.filled());
    }
    return new Modification.Insert(
        target(tree.qualifiedName(), tree.identifier()),
        filled(tree.filled()),
        tree.query() == null ? null : queries.build(tree.query()),
        tree.onConflict() == null ? null : onConflict(tree.onConflict()),
        returning(tree.returning()));
  }

  @Override
  public Modification visitUpdate(SqlParser.UpdateContext tree) {
    return new Modification.Update(
        target(tree.modified()),
        assignments(tree.setClause()),
        queries.fromItems(tree.fromItem()),
        where(tree.rowFilter()),
        returning(tree.returning()));
  }

  @Override
  public Modification visitDelete(SqlParser.DeleteContext tree) {
    return new Modification.Delete(
        target(tree.modified()),
        queries.fromItems(tree.fromItem()),
        where(tree.rowFilter()),
        returning(tree.returning()));
  }

  @Override
  public Modification visitMerge(SqlParser.MergeContext tree) {
    var whens = new ArrayList<Modification.When>();
    var exhausted = EnumSet.noneOf(Modification.Match.class);
    for (var clause : tree.mergeWhen()) {
      Modification.When when = when(clause);
      if (exhausted.contains(when.match())) {
        throw Tokens.syntaxError(
            "unreachable WHEN clause specified after unconditional WHEN clause", clause.getStart());
      }
      if (when.condition() == null) {
        exhausted.add(when.match());
      }
      whens.add(when);
    }
    return new Modification.Merge(
        target(tree.modified()),
        queries.fromItem(tree.fromItem()),
        expressions.build(tree.expression()),
        whens,
        returning(tree.returning()));
  }

  private Modification.When when(SqlParser.MergeWhenContext clause) {
    Modification.Match match =
        clause.NOT() == null
            ? Modification.Match.BOTH
            : clause.SOURCE() == null
                ? Modification.Match.SOURCE_ONLY
                : Modification.Match.TARGET_ONLY;
    var action = clause.mergeAction();
    boolean needsTarget = action.UPDATE() != null || action.DELETE() != null;
    if (match == Modification.Match.SOURCE_ONLY ? needsTarget : action.INSERT() != null) {
      throw Tokens.syntaxError(action.getStart());
    }
    return new Modification.When(
        match, expressions.optional(clause.expression()), action(action), Tokens.at(clause));
  }

  private Modification.Action action(SqlParser.MergeActionContext action) {
    if (action.UPDATE() != null) {
      return new Modification.ThenUpdate(assignments(action.setClause()));
    }
    if (action.INSERT() == null) {
      return action.DELETE() != null
          ? new Modification.ThenDelete()
          : new Modification.ThenNothing();
    }
    if (action.valuesRow() == null) {
      requireNothingFilled(action.filled());
    }
    return new Modification.ThenInsert(
        filled(action.filled()),
        action.valuesRow() == null ? List.of() : queries.valuesRow(action.valuesRow()));
  }

  private static Modification.Target target(SqlParser.ModifiedContext table) {
    return target(table.qualifiedName(), table.identifier());
  }

  private static Modification.Target target(
      SqlParser.QualifiedNameContext table, SqlParser.@Nullable IdentifierContext alias) {
    return new Modification.Target(Names.of(table), alias == null ? null : Names.of(alias));
  }

  private static Modification.Filled filled(SqlParser.FilledContext filled) {
    Modification.Overriding overriding =
        filled.OVERRIDING() == null
            ? Modification.Overriding.NEITHER
            : filled.USER() == null
                ? Modification.Overriding.SYSTEM_VALUE
                : Modification.Overriding.USER_VALUE;
    return new Modification.Filled(Names.list(filled.names()), overriding);
  }

  private static void requireNothingFilled(SqlParser.FilledContext filled) {
    if (filled.getChildCount() > 0) {
      throw Tokens.syntaxError(
          "DEFAULT VALUES takes no columns and no OVERRIDING", filled.getStart());
    }
  }

  private Modification.OnConflict onConflict(SqlParser.OnConflictContext clause) {
    Modification.Arbiter arbiter = null;
    if (clause.identifier() != null) {
      arbiter = new Modification.OnConstraint(Names.of(clause.identifier()));
    } else if (clause.expressions() != null) {
      arbiter =
          new Modification.OnKey(
              expressions.list(clause.expressions()), expressions.optional(clause.partial));
    } else if (clause.setClause() != null) {
      throw Tokens.syntaxError(
              "ON CONFLICT DO UPDATE requires inference specification or constraint name",
              clause.getStart())
          .hint("For example, ON CONFLICT (column_name).");
    }
    return new Modification.OnConflict(
        arbiter,
        clause.setClause() == null ? List.of() : assignments(clause.setClause()),
        expressions.optional(clause.where),
        Tokens.at(clause));
  }

  private List<Modification.Assignment> assignments(SqlParser.SetClauseContext clause) {
    var assignments = new ArrayList<Modification.Assignment>();
    for (var item : clause.setItem()) {
      Expression value = expressions.build(item.expression());
      if (item.names() == null) {
        Name column = Names.of(item.qualifiedName());
        assignments.add(
            item.arrayIndex().isEmpty()
                ? new Modification.SetColumn(column, value)
                : new Modification.SetElement(
                    column, ArrayBuilder.indexes(item.arrayIndex(), expressions), value));
        continue;
      }
      List<Name> columns = Names.list(item.names());
      switch (value) {
        case Expression.Scalar(Query query, var at) ->
            assignments.add(new Modification.SetFromQuery(columns, query, at));
        case Expression.Row row when row.operands().size() == columns.size() ->
            Streams.zip(columns.stream(), row.operands().stream(), Modification.SetColumn::new)
                .forEach(assignments::add);
        case Expression.Row _ ->
            throw Tokens.syntaxError(
                "number of columns does not match number of values", item.expression().getStart());
        default ->
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
                .at(value.at());
      }
    }
    return assignments;
  }

  private @Nullable Expression where(SqlParser.@Nullable RowFilterContext filter) {
    return filter == null ? null : expressions.build(filter.expression());
  }

  private List<Query.SelectItem> returning(SqlParser.@Nullable ReturningContext clause) {
    return clause == null
        ? List.of()
        : clause.selectItem().stream().map(queries::selectItem).toList();
  }
}
