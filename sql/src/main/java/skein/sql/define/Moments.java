package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.graph.Traverser;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.text.ValueText;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Source;
import skein.sql.bind.Binder;
import skein.sql.bind.PinnedCalls;
import skein.sql.bind.RoutineCheck;
import skein.sql.bind.TableRows;
import skein.sql.command.Environment;
import skein.sql.parser.SqlText;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Statement;

/// Keeps stored SQL from meaning another moment to a session in another time zone, by writing the
/// offset into each quoted literal that is read as a `timestamptz`. Such a literal is known by its
/// effect: only a `timestamptz` binds to the same constant however its moment is spelt.
final class Moments {
  private static final List<ZoneId> FAR_ZONES =
      List.of(ZoneOffset.ofHours(-14), ZoneOffset.ofHours(14));

  private final String sql;
  private final Function<String, RelNode> bind;
  private final List<Expr.Constant> meant;
  private final Map<Expression.StringLiteral, Datum> candidates = new LinkedHashMap<>();

  private Moments(String sql, Function<String, RelNode> bind) {
    this.sql = sql;
    this.bind = bind;
    this.meant = constantsOf(bind.apply(sql));
  }

  static String pinInQuery(String sql, Environment environment) {
    return new Moments(
            sql,
            text ->
                new Binder(environment)
                    .query(((Statement.Select) SqlText.statement(text).statement()).query())
                    .rows())
        .pin(environment.settings().zone());
  }

  static Routine pinInBody(Routine routine, Environment environment, SqlError.Position at) {
    if (!(routine.body() instanceof Routine.Bound(String sql, String function))) {
      return routine;
    }
    Function<String, Routine> withText =
        text -> routine.withBody(new Routine.Bound(text, function));
    Function<String, RelNode> asRows =
        text ->
            requireNonNull(RoutineCheck.of(withText.apply(text), environment, false, at).rows());
    return withText.apply(new Moments(sql, asRows).pin(environment.settings().zone()));
  }

  /// Also pins the calls of users' functions.
  static String pinInExpression(
      String written,
      Table table,
      Environment environment,
      BiFunction<TableRows, Expression, RexNode> bind) {
    var first = new TableRows(table, environment);
    var _ = bind.apply(first, SqlText.expression(written));
    if (!NewRelations.isTemporary(table)
        && first.calls().values().stream().anyMatch(NewRelations::isTemporary)) {
      throw SqlError.unsupported("a temporary function in the definition of a permanent table");
    }
    String sql = PinnedCalls.pin(written, first.calls());
    Function<String, RelNode> asRows =
        text -> {
          var rows = new TableRows(table, environment);
          RexNode value = bind.apply(rows, SqlText.expression(text));
          return Algebra.project(rows.rows(), List.of(value), Set.of());
        };
    return new Moments(sql, asRows).pin(environment.settings().zone());
  }

  private String pin(ZoneId zone) {
    Set<@Nullable Datum> moments = new HashSet<>();
    meant.stream()
        .filter(each -> each.type().kind() == TypeKind.TIMESTAMPTZ)
        .forEach(each -> moments.add(each.value()));
    if (moments.isEmpty()) {
      return sql;
    }
    for (Expression.StringLiteral literal : StoredSql.literals(sql)) {
      try {
        Datum moment = ValueText.parse(SqlType.TIMESTAMPTZ, literal.text().value(), zone);
        if (moments.contains(moment)) {
          candidates.put(literal, moment);
        }
      } catch (SqlError _) {
        // It is text of another kind.
      }
    }
    return respelt(readAsMoments(List.copyOf(candidates.keySet())), zone);
  }

  /// Usually all are, so they are tried together, and in halves if that fails.
  private List<Expression.StringLiteral> readAsMoments(List<Expression.StringLiteral> literals) {
    if (literals.isEmpty()
        || FAR_ZONES.stream().allMatch(zone -> meansTheSame(respelt(literals, zone)))) {
      return literals;
    }
    return literals.size() == 1
        ? List.of()
        : Lists.partition(literals, Math.ceilDiv(literals.size(), 2)).stream()
            .flatMap(half -> readAsMoments(half).stream())
            .toList();
  }

  private boolean meansTheSame(String other) {
    try {
      return constantsOf(bind.apply(other)).equals(meant);
    } catch (SqlError _) {
      return false;
    }
  }

  private String respelt(List<Expression.StringLiteral> literals, ZoneId zone) {
    return StoredSql.replace(
        sql,
        Maps.toMap(
            literals,
            literal ->
                StoredSql.literal(
                    ValueText.format(
                        SqlType.TIMESTAMPTZ, requireNonNull(candidates.get(literal)), zone))));
  }

  private static List<Expr.Constant> constantsOf(RelNode rows) {
    var constants = new ArrayList<Expr.Constant>();
    var collector =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            Stream.ofNullable(Rex.asConstant(call)).forEach(constants::add);
            return super.visitCall(call);
          }

          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            constants.addAll(constantsOf(subquery.rel));
            return super.visitSubQuery(subquery);
          }
        };
    for (RelNode node : Traverser.forGraph(RelNode::getInputs).depthFirstPreOrder(rows)) {
      node.accept(collector);
      if (node instanceof Source source && source.origin() instanceof Source.Rows(var values)) {
        values.forEach(collector::apply);
      }
    }
    return constants;
  }
}
