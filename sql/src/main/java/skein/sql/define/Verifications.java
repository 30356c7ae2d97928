package skein.sql.define;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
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

/// Adds the steps that check the rows that a table already has.
final class Verifications {
  private Verifications() {}

  /// The planner would take NOT NULL at its word, so it is shown the column without.
  static void notNull(Workspace workspace, Table table, Column column) {
    noRow(
        workspace,
        workspace.latest(table).withColumn(column.withNotNull(false)),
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
        rows -> Rex.isFalse(rows.check(SqlText.expression(check.sql()))),
        () ->
            SqlError.of(
                SqlState.CHECK_VIOLATION,
                "check constraint \"%s\" of relation \"%s\" is violated by some row",
                check.name(),
                table.name().name()));
  }

  /// Fails the statement if a row of the table meets a condition.
  static void noRow(
      Workspace workspace,
      Table table,
      Function<TableRows, RexNode> isWrong,
      Supplier<SqlError> violation) {
    workspace.lock(table);
    if (workspace.leaves(table).isEmpty()) {
      return;
    }
    var source = new TableRows(table, workspace.environment());
    RexNode condition = isWrong.apply(source);
    RelNode wrong =
        Algebra.project(
            Algebra.filter(source.rows(), condition, Set.of()), List.of(Rex.TRUE), Set.of());
    workspace.run(
        new DdlStep.Verify(
            workspace.plan(Algebra.sort(wrong, List.of(), 0, 1L)), _ -> violation.get()));
  }
}
