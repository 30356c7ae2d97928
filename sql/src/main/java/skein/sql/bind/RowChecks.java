package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.ConstraintFunctions;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;

/// Enforces CHECK and NOT NULL on rows that start with a table's columns.
///
/// Whatever stores a row checks NOT NULL in any case, at no cost where there are no NULLs. It is
/// checked here as well only so that it fails first, or for rows that may not be stored.
record RowChecks(Context context, Surroundings surroundings, Table table) {
  /// For rows that are stored next.
  ///
  /// @param onlyIf a boolean column without which a row is not checked
  RelNode checkStored(RelNode rows, @Nullable Integer onlyIf) {
    boolean hasChecks =
        context.environment.catalog().tree(table).stream()
            .anyMatch(each -> !each.checks().isEmpty());
    return hasChecks ? check(rows, onlyIf) : rows;
  }

  /// For rows that must be valid even if they are not stored.
  RelNode checkProposed(RelNode rows) {
    return check(rows, null);
  }

  private RelNode check(RelNode rows, @Nullable Integer onlyIf) {
    var range =
        new Namespace.Range(
            table.name().name(),
            null,
            Namespace.slots(Lists.transform(table.columns(), Column::name)),
            List.of());
    ExpressionBinder binder = context.over("CHECK", surroundings, Namespace.of(range), rows, null);
    List<RexNode> tests = tests(table, null, binder);
    if (tests.isEmpty()) {
      return rows;
    }
    RexNode test = onlyIf == null ? Rex.and(tests) : when(Rex.input(rows, onlyIf), tests);
    return Draft.project(Writes.check(binder.stage().input(), test), Rex.inputs(rows));
  }

  /// The constraints of `owner` that its parent lacks, and those that its partitions add.
  private List<RexNode> tests(Table owner, @Nullable Table parent, ExpressionBinder binder) {
    IntFunction<RexNode> columns = id -> binder.stage().column(table.indexOf(id));
    var tests = new ArrayList<RexNode>();
    for (Column column : owner.columns()) {
      if (column.notNull() && (parent == null || !parent.column(column.id()).notNull())) {
        RexNode hasValue = Rex.isNotNull(columns.apply(column.id()));
        tests.add(enforce(ConstraintFunctions.NOT_NULL, hasValue, column.name(), owner));
      }
    }
    for (Check check :
        Ordering.from(Comparator.comparing(Check::name)).sortedCopy(owner.checks())) {
      if (parent == null
          || parent.checks().stream().noneMatch(other -> other.sql().equals(check.sql()))) {
        RexNode holds =
            Rex.not(Rex.isFalse(binder.wholeCondition(StoredText.expression(check.sql()))));
        tests.add(enforce(ConstraintFunctions.CHECK, holds, check.name(), owner));
      }
    }
    Catalog catalog = context.environment.catalog();
    for (Table partition : catalog.partitions(owner)) {
      List<RexNode> own = tests(partition, owner, binder);
      if (!own.isEmpty()) {
        PartitionBound bound = requireNonNull(partition.parent()).bound();
        tests.add(when(PartitionRules.takes(catalog, owner, bound, columns), own));
      }
    }
    return tests;
  }

  private static RexNode enforce(String function, RexNode holds, String name, Table owner) {
    return Rex.call(
        FunctionCatalog.overload(function),
        List.of(
            holds,
            Rex.constant(Datum.of(name), SqlType.TEXT),
            Rex.constant(Datum.of(owner.name().name()), SqlType.TEXT)),
        SqlType.BOOLEAN);
  }

  private static RexNode when(RexNode applies, List<RexNode> tests) {
    return Rex.caseWhen(List.of(applies, Rex.and(tests), Rex.TRUE));
  }
}
