package skein.sql.bind;

import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Locking;
import skein.sql.syntax.Name;

/// The FOR UPDATE and FOR SHARE clauses that apply to one SELECT.
final class RowLocks {
  static final RowLocks NONE = new RowLocks(List.of(), false);

  private static final Comparator<PlanNode.Claim.Waiting> IMPATIENCE =
      Ordering.explicit(
          PlanNode.Claim.Waiting.WAIT,
          PlanNode.Claim.Waiting.SKIP_LOCKED,
          PlanNode.Claim.Waiting.NOWAIT);

  private final List<Locking> clauses;
  private final boolean isInherited;

  private RowLocks(List<Locking> clauses, boolean isInherited) {
    this.clauses = clauses;
    this.isInherited = isInherited;
  }

  /// With those that a subquery in FROM has of its own.
  RowLocks and(List<Locking> own) {
    return own.isEmpty()
        ? this
        : new RowLocks(Stream.concat(own.stream(), clauses.stream()).toList(), false);
  }

  /// Whether the clauses are all an enclosing query's, which then locks only the rows that it
  /// keeps.
  boolean isInherited() {
    return isInherited;
  }

  RowLocks inherited() {
    return new RowLocks(clauses, true);
  }

  boolean isEmpty() {
    return clauses.isEmpty();
  }

  /// The clauses for an item of FROM, as they apply to all tables within it.
  RowLocks of(String item) {
    List<Locking> applying =
        clauses.stream()
            .filter(clause -> clause.tables().isEmpty() || names(clause, item))
            .map(clause -> new Locking(clause.strength(), List.of(), clause.waiting(), clause.at()))
            .toList();
    return applying.isEmpty() ? NONE : new RowLocks(applying, true);
  }

  private static boolean names(Locking clause, String item) {
    return clause.tables().stream().anyMatch(table -> table.last().equals(item));
  }

  Locking.Strength strength() {
    return Collections.max(Lists.transform(clauses, Locking::strength));
  }

  /// The strongest and least patient lock that any clause asks for.
  Writes.Lock lock(Writes.Target target) {
    boolean isShared = strength().compareTo(Locking.Strength.SHARE) <= 0;
    return new Writes.Lock(
        target,
        isShared ? PlanNode.Claim.Mode.SHARE : PlanNode.Claim.Mode.EXCLUSIVE,
        Collections.max(Lists.transform(clauses, Locking::waiting), IMPATIENCE));
  }

  /// Fails if there is any clause, because the query has `construct`.
  void refuseWith(String construct) {
    refuse("is not allowed with " + construct, _ -> true);
  }

  /// Fails if there is any clause, because it would apply to `what`.
  void refuseFor(String what) {
    refuse("cannot be applied to " + what, _ -> true);
  }

  /// Fails if a clause names an item that has no rows to lock. Other clauses pass such items by.
  void refuseIfNamed(String item, String what) {
    refuse("cannot be applied to " + what, clause -> names(clause, item));
  }

  private void refuse(String reason, Predicate<Locking> applies) {
    for (Locking clause : clauses) {
      if (applies.test(clause)) {
        throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "%s %s", clause.strength(), reason)
            .at(clause.at());
      }
    }
  }

  void checkNamesExist(Namespace from) {
    for (Locking clause : clauses) {
      for (Name table : clause.tables()) {
        if (table.isQualified()) {
          throw SqlError.of(
                  SqlState.SYNTAX_ERROR,
                  "%s must specify unqualified relation names",
                  clause.strength())
              .at(table.at());
        }
        if (from.table(table) == null) {
          throw SqlError.of(
                  SqlState.UNDEFINED_TABLE,
                  "relation \"%s\" in %s clause not found in FROM clause",
                  table,
                  clause.strength())
              .at(table.at());
        }
      }
    }
  }

  /// The same locks, for a row in which the ids are at other positions.
  static List<Writes.Lock> moved(List<Writes.Lock> locks, IntUnaryOperator position) {
    var moved = new ArrayList<Writes.Lock>();
    for (Writes.Lock lock : locks) {
      Writes.Target old = lock.target();
      var target =
          new Writes.Target(
              old.table(), position.applyAsInt(old.rowId()), position.applyAsInt(old.tableId()));
      moved.add(new Writes.Lock(target, lock.mode(), lock.waiting()));
    }
    return moved;
  }

  /// Adds the ids that `locks` need to a projection of `rows`, and returns the locks for its
  /// result.
  static List<Writes.Lock> carry(List<Writes.Lock> locks, RelNode rows, List<RexNode> projection) {
    return moved(
        locks,
        position -> {
          projection.add(Rex.input(rows, position));
          return projection.size() - 1;
        });
  }

  /// Where the ids are in rows that have a [Algebra#scanWithRowIds] of `table` from `offset` on.
  static Writes.Target ids(Table table, int offset) {
    int segmentId = offset + table.columns().size();
    return new Writes.Target(table, segmentId + 1, segmentId + 2);
  }
}
