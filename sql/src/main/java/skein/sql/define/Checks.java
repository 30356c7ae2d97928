package skein.sql.define;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.sql.bind.TableRows;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.TableElement;

/// CHECK constraints.
final class Checks {
  private Checks() {}

  /// Adds a constraint to a table and its partitions, without looking at their rows.
  static Check add(
      Workspace workspace,
      Table table,
      TableElement.CheckConstraint constraint,
      boolean validated) {
    TableElement.Written condition = constraint.condition();
    new TableRows(table, workspace.environment()).check(condition.value());
    String sql =
        Moments.pinInExpression(
            withColumnNames(condition.sql(), UnaryOperator.identity()),
            table,
            workspace.environment(),
            TableRows::check);
    List<String> columns = StoredSql.columnsOf(sql);
    List<Table> tree = workspace.tree(table);
    String name =
        constraint.name() != null
            ? constraint.name().last()
            : NewRelations.derivedName(
                table.name().name(),
                columns.size() == 1 ? columns : List.of(),
                "check",
                candidate -> tree.stream().anyMatch(each -> Constraints.exists(each, candidate)));
    var check = new Check(name, sql, validated);
    put(workspace, table, check);
    return check;
  }

  /// A partition that has the very constraint already keeps it.
  static void put(Workspace workspace, Table table, Check check) {
    Constraints.requireFree(table, check.name());
    for (Table each : workspace.tree(table)) {
      if (!has(each, check)) {
        Constraints.requireFree(each, check.name());
        workspace.put(
            each.edit()
                .checks(ImmutableList.<Check>builder().addAll(each.checks()).add(check).build())
                .build());
      }
    }
  }

  static @Nullable Check named(Table table, String name) {
    return table.checks().stream()
        .filter(check -> check.name().equals(name))
        .findFirst()
        .orElse(null);
  }

  /// Whether a table has a constraint of this name and meaning, however it is spelt.
  static boolean has(Table table, Check check) {
    Check own = named(table, check.name());
    return own != null && StoredSql.isSame(own.sql(), check.sql());
  }

  /// @param edit gives null to drop the constraint
  static Table edited(Table table, Function<Check, @Nullable Check> edit) {
    return table
        .edit()
        .checks(
            table.checks().stream().flatMap(check -> Stream.ofNullable(edit.apply(check))).toList())
        .build();
  }

  static boolean reads(Check check, Column column) {
    return StoredSql.columnsOf(check.sql()).contains(column.name());
  }

  static Check withColumnRenamed(Check check, String from, String to) {
    return new Check(
        check.name(),
        withColumnNames(check.sql(), name -> name.equals(from) ? to : name),
        check.validated());
  }

  /// Also takes away the qualifiers, which a partition or a renamed table would not answer to.
  private static String withColumnNames(String sql, UnaryOperator<String> rename) {
    return StoredSql.replace(
        sql,
        Maps.toMap(
            StoredSql.columnNodes(sql),
            column -> StoredSql.quote(rename.apply(column.name().last()))));
  }
}
