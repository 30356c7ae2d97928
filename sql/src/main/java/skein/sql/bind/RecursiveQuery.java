package skein.sql.bind;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.LoopKind;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.sql.algebra.Loop;
import skein.sql.algebra.Rex;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Binds a query of WITH RECURSIVE that names itself, under PostgreSQL's rules for its form.
final class RecursiveQuery {
  private final Query.CommonTable table;
  private final Context context;
  private final Set<Name> references = new LinkedHashSet<>();

  RecursiveQuery(Query.CommonTable table, Context context) {
    this.table = table;
    this.context = context;
  }

  BoundQuery bind(Surroundings surroundings) {
    return bind(table.query(), surroundings);
  }

  private BoundQuery bind(Query query, Surroundings surroundings) {
    return switch (query) {
      case Query.With with -> {
        Surroundings refusing = refusing(surroundings, () -> misplaced("within a subquery"));
        yield bind(with.body(), WithClause.bind(with, context, refusing));
      }
      case Query.SetOperation union when union.operator() == Query.SetOperator.UNION ->
          union(union, surroundings);
      case Query.Ordered ordered when ordered.body() instanceof Query.SetOperation ->
          plain(
              query,
              surroundings,
              () -> SqlError.unsupported(clause(ordered) + " in a recursive query"));
      case Modification _ -> throw invalid("must not contain data-modifying statements");
      default -> {
        Traversal.refuse(table);
        yield plain(
            query,
            surroundings,
            () -> invalid("does not have the form non-recursive-term UNION [ALL] recursive-term"));
      }
    };
  }

  private static String clause(Query.Ordered ordered) {
    if (!ordered.order().isEmpty()) {
      return "ORDER BY";
    }
    return ordered.locks().isEmpty() ? "LIMIT or OFFSET" : "FOR UPDATE";
  }

  /// A query in which the name may only mean something else, such as a query of an inner WITH.
  private BoundQuery plain(Query query, Surroundings surroundings, Supplier<SqlError> ifNamed) {
    return new QueryBinder(context, refusing(surroundings, ifNamed)).bind(query);
  }

  private Surroundings refusing(Surroundings surroundings, Supplier<SqlError> error) {
    return surroundings.with(
        table.name().last(),
        reference -> {
          throw error.get().at(reference.at());
        });
  }

  private BoundQuery union(Query.SetOperation union, Surroundings surroundings) {
    List<Query> first = union.inputs().subList(0, union.inputs().size() - 1);
    BoundQuery start =
        plain(
            first.size() == 1
                ? first.getFirst()
                : new Query.SetOperation(union.operator(), union.isAll(), first, union.at()),
            surroundings,
            () -> misplaced("within its non-recursive term"));
    var traversal =
        new Traversal(
            table, BoundQuery.rename(start.names(), table.columns(), table.name()), context);
    List<String> names = traversal.names();
    Query recursiveTerm = traversal.carrying(union.inputs().getLast());
    int loopId = Loop.newId(start.rows());
    RelNode own = start.rows();
    while (true) {
      RelNode input = traversal.begin(own);
      var working = new BoundQuery(Loop.workingRows(loopId, input), names);
      Draft step = step(recursiveTerm, working, surroundings);
      if (references.isEmpty()) {
        Traversal.refuse(table);
        return new QueryBinder(context, surroundings).bind(union);
      }
      if (step.names().size() != names.size()) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR, "each UNION query must have the same number of columns")
            .at(union.at());
      }
      check(step.rows(), working.rows(), recursiveTerm);
      var widened = new ArrayList<RexNode>();
      var outputs = new ArrayList<RexNode>();
      for (RexNode column : Rex.inputs(input)) {
        Operand output = step.outputs().get(outputs.size());
        SqlType type = typeFor(column, output, outputs.size());
        widened.add(Rex.cast(column, type));
        outputs.add(context.coercions.implicitly(output, type));
      }
      if (widened.equals(Rex.inputs(input))) {
        LoopKind kind = union.isAll() ? LoopKind.UNION_ALL : LoopKind.UNION;
        return new BoundQuery(
            new Loop(loopId, kind, input, traversal.advance(step.project(outputs))), names);
      }
      context.countCopy(union.at());
      own = Draft.project(own, widened.subList(0, start.names().size()));
    }
  }

  private Draft step(Query query, BoundQuery working, Surroundings surroundings) {
    references.clear();
    CommonTable itself =
        reference -> {
          references.add(reference);
          if (references.size() > 1) {
            throw misplaced("more than once").at(reference.at());
          }
          context.workingReads.add(this);
          return working;
        };
    Draft step =
        new QueryBinder(context, surroundings.with(table.name().last(), itself)).draft(query);
    context.workingReads.removeIf(this::equals);
    return step;
  }

  /// A column has the kind of type that it starts with. Its length, digits and scale could grow
  /// with each round, so they are let go as soon as the first round would need more.
  private SqlType typeFor(RexNode start, Operand step, int column) {
    SqlType own = Rex.type(start);
    List<Operand> both = List.of(new Operand.Typed(start, table.name().at()), step);
    SqlType common = Rex.type(context.coercions.unify(both, "UNION").getFirst());
    if (common.kind() != own.kind()) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "recursive query \"%s\" column %d has type %s in non-recursive term but type %s overall",
              table.name(),
              column + 1,
              own.kind().sqlName(),
              common.kind().sqlName())
          .at(table.name().at())
          .hint("Cast the output of the non-recursive term to the correct type.");
    }
    if (common.equals(own) || own.kind() != TypeKind.NUMERIC) {
      return common;
    }
    boolean keepsScale =
        !own.equals(SqlType.NUMERIC)
            && (common.scale() == own.scale() || own.scale() > SqlType.NUMERIC.scale());
    return keepsScale ? SqlType.numeric(SqlType.MAX_NUMERIC_DIGITS, own.scale()) : SqlType.NUMERIC;
  }

  private void check(RelNode step, RelNode working, Query written) {
    List<RelNode> path = pathTo(working, step);
    if (path.isEmpty()) {
      throw misplaced("within a subquery");
    }
    for (int depth = 1; depth < path.size(); depth++) {
      RelNode node = path.get(depth - 1);
      boolean isFirstInput = node.getInput(0).equals(path.get(depth));
      switch (node) {
        case Join join when makesNulls(join.getJoinType(), isFirstInput) ->
            throw misplaced("within an outer join");
        case Correlate lateral when makesNulls(lateral.getJoinType(), isFirstInput) ->
            throw misplaced("within an outer join");
        case Intersect intersect when intersect.all -> throw misplaced("within INTERSECT");
        case Minus except when except.all || !isFirstInput -> throw misplaced("within EXCEPT");
        case Aggregate aggregate
            when !aggregate.getAggCallList().isEmpty() && namesItself(written) ->
            throw SqlError.of(
                    SqlState.INVALID_RECURSION,
                    "aggregate functions are not allowed in a recursive query's recursive term")
                .at(references.iterator().next().at());
        default -> {}
      }
    }
  }

  private static boolean makesNulls(JoinRelType type, boolean onLeft) {
    return onLeft ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
  }

  /// The operators from `root` down to `target`; none if that is only in an expression.
  private static List<RelNode> pathTo(RelNode target, RelNode root) {
    if (root.equals(target)) {
      return new ArrayList<>(List.of(root));
    }
    for (RelNode input : root.getInputs()) {
      List<RelNode> path = pathTo(target, input);
      if (!path.isEmpty()) {
        path.addFirst(root);
        return path;
      }
    }
    return List.of();
  }

  /// Whether the reference is in the query's own FROM, and not in a subquery there.
  private boolean namesItself(Query query) {
    return query instanceof Query.Select select
        && select.from().stream().anyMatch(this::isReference);
  }

  private boolean isReference(FromItem item) {
    return switch (item) {
      case FromItem.Named named -> references.contains(named.name());
      case FromItem.Join join -> isReference(join.left()) || isReference(join.right());
      default -> false;
    };
  }

  private SqlError misplaced(String where) {
    var error =
        SqlError.of(
            SqlState.INVALID_RECURSION,
            "recursive reference to query \"%s\" must not appear %s",
            table.name(),
            where);
    return references.isEmpty() ? error : error.at(Iterables.getLast(references).at());
  }

  private SqlError invalid(String fault) {
    return SqlError.of(SqlState.INVALID_RECURSION, "recursive query \"%s\" %s", table.name(), fault)
        .at(table.name().at());
  }
}
