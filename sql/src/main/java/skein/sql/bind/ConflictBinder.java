package skein.sql.bind;

import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Catalog;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;

/// Binds ON CONFLICT. The proposed rows are joined to those that the snapshot shows. The insert's
/// [PlanNode.Arbiters] deal with the rest: rows of other transactions, and repeats within the
/// statement.
record ConflictBinder(Context context, Surroundings surroundings, Destination destination) {
  /// @param proposed has exactly the table's columns
  Written bind(RelNode proposed, Modification.OnConflict clause) {
    List<List<Integer>> keys = keys(clause);
    if (clause.assignments().isEmpty() && !keys.isEmpty()) {
      checkNotVacated(clause);
    }
    RelNode valid = destination.checks().checkProposed(proposed);
    return clause.assignments().isEmpty()
        ? doNothing(valid, keys)
        : doUpdate(valid, keys.getFirst(), clause);
  }

  /// The snapshot still shows the keys that the statement has freed, so rows that it deleted to
  /// store them again would be lost.
  private void checkNotVacated(Modification.OnConflict clause) {
    Catalog catalog = context.environment.catalog();
    Set<Table> leaves = Set.copyOf(catalog.leaves(destination.table()));
    if (context.effects.vacated().stream()
        .flatMap(table -> catalog.leaves(table).stream())
        .anyMatch(leaves::contains)) {
      throw SqlError.unsupported(
              "ON CONFLICT DO NOTHING after reading a WITH query that frees keys of the same table")
          .hint("Use two statements in one transaction.")
          .at(clause.at());
    }
  }

  private Written doNothing(RelNode proposed, List<List<Integer>> keys) {
    Table table = destination.table();
    RelNode rows = proposed;
    for (List<Integer> key : keys) {
      var stage = new Stage(context.algebra, rows);
      RelNode stored = context.algebra.scan(table);
      RelNode same =
          Algebra.filter(
              stored, sameKey(key, index -> Rex.input(stored, index), stage::correlated), Set.of());
      rows = Algebra.filter(rows, Rex.not(Rex.exists(same)), stage.variables());
    }
    return new Written(
        Writes.store(rows, table, null, new PlanNode.Arbiters(keys, true)),
        destination.names(),
        destination.nulls(),
        destination.columnsAt(0));
  }

  private Written doUpdate(RelNode rows, List<Integer> key, Modification.OnConflict clause) {
    RelNode proposed = hasSubquery(clause) ? context.settled("excluded", rows) : rows;
    int width = destination.width();
    Source stored = destination.scan();
    List<RexNode> excluded = destination.columnsAt(0);
    RexNode on = sameKey(key, excluded::get, destination.columnsAt(width)::get);
    RelNode joined = Algebra.join(JoinRelType.LEFT, proposed, stored.rows(), on, Set.of());
    Namespace names = stored.names().shift(width).and(destination.namedAs("excluded"), clause.at());

    var branches = new Branches(context, surroundings, destination, joined, width);
    branches.matchedOn(on);
    branches.insert(Rex.not(branches.hasTarget()), null, names, _ -> excluded);
    branches.update(branches.hasTarget(), clause.where(), names, clause.assignments());
    return branches.write(
        "WHERE", new PlanNode.Arbiters(List.of(key), false), clause.where() != null);
  }

  private boolean hasSubquery(Modification.OnConflict clause) {
    return (clause.where() != null
            && RoutineCalls.mayGiveSubquery(clause.where(), surroundings.relations()))
        || clause.assignments().stream()
            .anyMatch(
                assignment ->
                    switch (assignment) {
                      case Modification.SetColumn set ->
                          RoutineCalls.mayGiveSubquery(set.value(), surroundings.relations());
                      case Modification.SetElement(var column, var indexes, var value) ->
                          RoutineCalls.mayGiveSubquery(
                              new Expression.Subscript(value, indexes, column.at()),
                              surroundings.relations());
                      case Modification.SetFromQuery _ -> true;
                    });
  }

  /// Both rows give their columns by position.
  private RexNode sameKey(List<Integer> key, IntFunction<RexNode> one, IntFunction<RexNode> other) {
    return Rex.and(
        key.stream()
            .map(destination.table()::indexOf)
            .map(index -> Rex.compare(Expr.Comparison.EQUAL, one.apply(index), other.apply(index)))
            .toList());
  }

  /// The unique keys that the clause is about, each as its column ids.
  private List<List<Integer>> keys(Modification.OnConflict clause) {
    Table table = destination.table();
    return switch (clause.arbiter()) {
      case null -> {
        Set<Set<Integer>> all = uniqueKeys(table);
        if (!context.environment.catalog().leaves(table).stream()
            .map(ConflictBinder::uniqueKeys)
            .allMatch(all::equals)) {
          throw SqlError.unsupported(
                  "ON CONFLICT without a target, where a partition has unique keys of its own,")
              .at(clause.at());
        }
        yield all.stream().map(List::copyOf).toList();
      }
      case Modification.OnConstraint(Name name) -> List.of(constraint(name));
      case Modification.OnKey onKey -> List.of(inferred(onKey, clause));
    };
  }

  private static Set<Set<Integer>> uniqueKeys(Table table) {
    return table.indexes().stream()
        .filter(Index::isUnique)
        .<Set<Integer>>map(index -> ImmutableSet.copyOf(index.columnIds()))
        .collect(ImmutableSet.toImmutableSet());
  }

  private List<Integer> constraint(Name name) {
    Table table = destination.table();
    for (Index index : table.indexes()) {
      if (index.isConstraint() && index.name().equals(name.last())) {
        return index.columnIds();
      }
    }
    if (table.checks().stream().anyMatch(check -> check.name().equals(name.last()))) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE,
              "constraint in ON CONFLICT clause has no associated index")
          .at(name.at());
    }
    throw SqlError.of(
            SqlState.UNDEFINED_OBJECT,
            "constraint \"%s\" for table \"%s\" does not exist",
            name,
            table.name().name())
        .at(name.at());
  }

  /// Every index covers all rows, and so meets any condition that is asked of it.
  private List<Integer> inferred(Modification.OnKey written, Modification.OnConflict clause) {
    Table table = destination.table();
    ExpressionBinder binder =
        context.over(
            "ON CONFLICT", surroundings, destination.names(), context.algebra.scan(table), null);
    if (written.where() != null) {
      binder.wholeCondition(written.where());
    }
    Set<RexNode> wanted =
        written.key().stream()
            .map(part -> context.coercions.settle(binder.whole(part)))
            .collect(Collectors.toSet());
    for (Set<Integer> key : uniqueKeys(table)) {
      if (key.stream()
          .map(id -> binder.stage().column(table.indexOf(id)))
          .collect(Collectors.toSet())
          .equals(wanted)) {
        return List.copyOf(key);
      }
    }
    throw SqlError.of(
            SqlState.INVALID_COLUMN_REFERENCE,
            "there is no unique or exclusion constraint matching the ON CONFLICT specification")
        .at(clause.at());
  }
}
