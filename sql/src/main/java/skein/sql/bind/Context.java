package skein.sql.bind;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.command.Environment;
import skein.sql.optimizer.Optimizer;
import skein.sql.parser.Nesting;

/// What all parts of binding one statement share.
final class Context {
  /// Each use of a view or of a WITH query is a copy of it, so their number can double with every
  /// line of SQL.
  private static final int MAX_COPIES = 1000;

  final Environment environment;
  final Placeholders placeholders;
  final Coercions coercions;
  final Comparisons comparisons;
  final Algebra algebra = new Algebra();
  final Nesting nesting = new Nesting();
  final Effects effects = new Effects();
  final OuterAggregates outerAggregates = new OuterAggregates();

  /// An entry for each time that a recursive query which is still being bound has named itself.
  final List<RecursiveQuery> workingReads = new ArrayList<>();

  final Inlining inlining = new Inlining(nesting);

  /// Whether the queries are only stored, and so may name a materialized view that has no data.
  boolean readsNoRows;

  private final Set<RexNode> volatileValues = Collections.newSetFromMap(new IdentityHashMap<>());
  private int copies;
  private int unrepeatableCount;

  Context(Environment environment, Placeholders placeholders) {
    this.environment = environment;
    this.placeholders = placeholders;
    this.coercions = new Coercions(placeholders, environment.settings().zone());
    this.comparisons = new Comparisons(coercions, placeholders);
  }

  /// A binder for a clause whose expressions read `input`.
  ExpressionBinder over(
      String clause,
      Surroundings surroundings,
      Namespace names,
      RelNode input,
      @Nullable Groups groups) {
    return new ExpressionBinder(
        this, new Scope(clause, surroundings, names, new Stage(algebra, input), groups));
  }

  /// A binder for a clause that has no columns of its own.
  ExpressionBinder alone(String clause, Surroundings surroundings) {
    return new ExpressionBinder(
        this,
        new Scope(clause, surroundings, Namespace.EMPTY, new Stage(algebra, List.of()), null));
  }

  /// Notes a call of a volatile function, or a subquery that holds one.
  void markVolatile(RexNode value) {
    volatileValues.add(value);
    noteUnrepeatable();
  }

  /// Notes something that can give other rows when it is computed again in the same statement.
  void noteUnrepeatable() {
    unrepeatableCount++;
  }

  int unrepeatableCount() {
    return unrepeatableCount;
  }

  boolean isVolatile(RexNode value) {
    return volatileValues.contains(value);
  }

  boolean holdsVolatile(RexNode value) {
    return holds(value, this::isVolatile);
  }

  boolean holdsVolatileSubquery(RexNode value) {
    return holds(value, part -> part instanceof RexSubQuery && isVolatile(part));
  }

  private static boolean holds(RexNode value, Predicate<RexNode> wanted) {
    return wanted.test(value)
        || (value instanceof RexCall call
            && call.operands.stream().anyMatch(operand -> holds(operand, wanted)));
  }

  /// Grows while anything is bound that is volatile or locks rows.
  int volatileCount() {
    return volatileValues.size() + effects.lockCount();
  }

  /// `rows`, computed once and beforehand. A correlated subquery may need to read its outer rows
  /// twice, which it cannot do if computing them has effects.
  RelNode settled(String name, RelNode rows) {
    return effects.step(name, rows, true).read(algebra);
  }

  void countCopy(Position at) {
    if (++copies > MAX_COPIES) {
      throw SqlError.of(
              SqlState.STATEMENT_TOO_COMPLEX,
              "statement uses views and WITH queries more than %d times",
              MAX_COPIES)
          .at(at);
    }
  }

  /// The value of an expression that must be known before the statement runs.
  Expr.Constant evaluate(RexNode value, String clause, Position at) {
    Expr.Constant constant = Rex.asConstant(value);
    if (constant != null) {
      return constant;
    }
    if (!isSelfContained(value)) {
      throw SqlError.unsupported("a subquery, a column or a volatile function in " + clause).at(at);
    }
    return Optimizer.evaluate(value, environment);
  }

  /// Whether the value can be known before the statement runs.
  boolean isSelfContained(RexNode value) {
    return Rex.asConstant(value) != null
        || (value instanceof RexCall call
            && !(call instanceof RexSubQuery)
            && !isVolatile(call)
            && call.operands.stream().allMatch(this::isSelfContained));
  }
}
