package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.bind.TableRows;
import skein.sql.command.DdlStep;
import skein.sql.parser.SqlText;
import skein.sql.parser.StoredSql;

/// Adds the steps that check the rows that a table already has.
final class Verifications {
  private Verifications() {}

  /// The planner would take NOT NULL at its word, so it is shown the column without.
  static void notNull(Workspace workspace, Table table, Column column) {
    noRow(
        workspace,
        workspace.latest(table).withColumn(column.withNotNull(false)),
        List.of(column),
        rows -> Rex.isNull(rows.column(column.id())),
        () ->
            SqlError.of(
                SqlState.NOT_NULL_VIOLATION,
                "column \"%s\" of relation \"%s\" contains null values",
                column.name(),
                table.name().name()));
  }

  static void check(Workspace workspace, Table table, Check check) {
    noRow(
        workspace,
        workspace.latest(table),
        StoredSql.columnsOf(check.sql()).stream()
            .map(name -> requireNonNull(Lookup.findColumn(table, name)))
            .toList(),
        rows -> Rex.isFalse(rows.check(SqlText.expression(check.sql()))),
        () ->
            SqlError.of(
                SqlState.CHECK_VIOLATION,
                "check constraint \"%s\" of relation \"%s\" is violated by some row",
                check.name(),
                table.name().name()));
  }

  /// Fails the statement if a row of the table meets a condition.
  ///
  /// @param tested the columns by which, after the first, the error shows that row
  static void noRow(
      Workspace workspace,
      Table table,
      List<Column> tested,
      Function<TableRows, RexNode> isWrong,
      Supplier<SqlError> violation) {
    workspace.lock(table);
    if (workspace.leaves(table).isEmpty()) {
      return;
    }
    var source = new TableRows(table, workspace.environment());
    RexNode condition = isWrong.apply(source);
    List<Integer> shown =
        Stream.concat(Stream.of(table.columns().getFirst()), tested.stream())
            .map(Column::id)
            .distinct()
            .toList();
    RelNode wrong =
        Algebra.project(
            Algebra.filter(source.rows(), condition, Set.of()),
            Lists.transform(shown, source::column),
            Set.of());
    Joiner commas = Joiner.on(", ").useForNull("null");
    String names = commas.join(Lists.transform(shown, id -> table.column(id).name()));
    workspace.run(
        new DdlStep.Verify(
            workspace.plan(Algebra.sort(wrong, List.of(), 0, 1L)),
            values -> violation.get().context("row with (%s) = (%s)", names, commas.join(values))));
  }
}
