package skein.sql.bind;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Types;
import skein.sql.algebra.Writes;
import skein.sql.command.Field;
import skein.sql.syntax.Locking;

/// What a statement does besides computing its result: the tables that it writes and locks, and the
/// queries that run before its main one.
final class Effects {
  /// No relation can be in this schema.
  private static final String STEP_SCHEMA = "pg_with";

  private final Map<Table, String> verbsByTable = new LinkedHashMap<>();
  private final Set<Table> locked = new LinkedHashSet<>();
  private final Set<Table> vacated = new LinkedHashSet<>();
  private final List<Step> steps = new ArrayList<>();
  private @Nullable String lockingVerb;
  private int lockCount;

  /// A query of a WITH clause that is run once, beforehand.
  static final class Step {
    private final QualifiedName name;
    private final RelNode rows;
    private final boolean writes;
    private boolean isRead;

    private Step(QualifiedName name, RelNode rows, boolean writes) {
      this.name = name;
      this.rows = rows;
      this.writes = writes;
    }

    RelNode read(Algebra algebra) {
      isRead = true;
      return algebra.external(new PlanNode.Supplied(name, Types.columns(rows)));
    }
  }

  void write(Table table, String verb) {
    verbsByTable.put(table, verb);
  }

  /// Notes that the statement reads the rows of a WITH query that may free unique keys of `table`.
  void vacate(Table table) {
    vacated.add(table);
  }

  Set<Table> vacated() {
    return Collections.unmodifiableSet(vacated);
  }

  void lock(Table table, Locking.Strength strength) {
    locked.add(table);
    lockingVerb = "SELECT " + strength;
    lockCount++;
  }

  /// Grows while anything that locks rows is bound.
  int lockCount() {
    return lockCount;
  }

  /// @param writes whether it runs even if nothing reads it
  Step step(String name, RelNode rows, boolean writes) {
    boolean isTaken = steps.stream().anyMatch(step -> step.name.name().equals(name));
    if (isTaken) {
      return step(name + "_" + steps.size(), rows, writes);
    }
    steps.add(new Step(new QualifiedName(STEP_SCHEMA, name), rows, writes));
    return steps.getLast();
  }

  /// @param fields empty if `rows` is a count of the rows written
  BoundProgram program(List<Field> fields, RelNode rows) {
    var needed = new ArrayList<BoundProgram.Step>();
    for (Step step : steps) {
      if (step.isRead) {
        needed.add(new BoundProgram.Step(step.name, step.rows));
      } else if (step.writes) {
        needed.add(new BoundProgram.Step(null, Writes.count(step.rows)));
      }
    }
    return new BoundProgram(
        Iterables.getLast(verbsByTable.values(), Objects.requireNonNullElse(lockingVerb, "SELECT")),
        List.copyOf(verbsByTable.keySet()),
        locked.stream().filter(table -> !verbsByTable.containsKey(table)).toList(),
        needed,
        fields,
        rows);
  }
}
