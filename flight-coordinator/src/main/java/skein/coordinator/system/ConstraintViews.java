package skein.coordinator.system;

import static skein.coordinator.system.InformationSchema.named;
import static skein.coordinator.system.InformationSchema.view;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.sql.bind.PinnedCalls;
import skein.sql.parser.StoredSql;

/// The views of `information_schema` that list constraints.
final class ConstraintViews {
  /// @param clause null for a key
  private record Constraint(
      Table table, String name, String type, List<String> columns, @Nullable String clause) {
    QualifiedName qualifiedName() {
      return table.name().sibling(name);
    }
  }

  private record Member(Constraint constraint, String column, int position) {}

  private ConstraintViews() {}

  static List<ViewDefinition<?>> views() {
    return List.of(tableConstraints(), checks(), keyColumns(), usedColumns(), foreignKeys());
  }

  private static ViewDefinition<Constraint> tableConstraints() {
    var start =
        named(
            view("table_constraints", ConstraintViews::all),
            "constraint",
            Constraint::qualifiedName);
    return named(start, "table", each -> each.table().name())
        .text("constraint_type", Constraint::type)
        .text("is_deferrable", _ -> "NO")
        .text("initially_deferred", _ -> "NO")
        .text("enforced", _ -> "YES")
        .text("nulls_distinct", each -> each.type().equals("UNIQUE") ? "YES" : null);
  }

  private static ViewDefinition<Constraint> checks() {
    return named(
            view(
                "check_constraints",
                catalog -> all(catalog).stream().filter(each -> each.clause() != null).toList()),
            "constraint",
            Constraint::qualifiedName)
        .text("check_clause", Constraint::clause);
  }

  private static ViewDefinition<Member> keyColumns() {
    var start =
        named(
            view("key_column_usage", catalog -> members(catalog, each -> each.clause() == null)),
            "constraint",
            each -> each.constraint().qualifiedName());
    return named(start, "table", each -> each.constraint().table().name())
        .text("column_name", Member::column)
        .integer("ordinal_position", Member::position)
        .integer("position_in_unique_constraint", _ -> null);
  }

  private static ViewDefinition<Member> usedColumns() {
    var start =
        named(
                view("constraint_column_usage", catalog -> members(catalog, _ -> true)),
                "table",
                each -> each.constraint().table().name())
            .text("column_name", Member::column);
    return named(start, "constraint", each -> each.constraint().qualifiedName());
  }

  /// No table has one, but tools ask.
  private static ViewDefinition<QualifiedName> foreignKeys() {
    var start =
        named(
            view("referential_constraints", _ -> List.<QualifiedName>of()),
            "constraint",
            name -> name);
    return named(start, "unique_constraint", name -> name)
        .absent("match_option", "update_rule", "delete_rule");
  }

  private static List<Member> members(Catalog catalog, Predicate<Constraint> wanted) {
    var members = new ArrayList<Member>();
    for (Constraint constraint : Iterables.filter(all(catalog), wanted::test)) {
      for (int index = 0; index < constraint.columns().size(); index++) {
        members.add(new Member(constraint, constraint.columns().get(index), index + 1));
      }
    }
    return members;
  }

  private static List<Constraint> all(Catalog catalog) {
    var all = new ArrayList<Constraint>();
    for (Table table : InformationSchema.visible(catalog, Table.class)) {
      for (Index index : Iterables.filter(table.allIndexes(), Index::isConstraint)) {
        String type = index.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE";
        all.add(
            new Constraint(
                table,
                index.name(),
                type,
                Lists.transform(table.columnsOf(index), Column::name),
                null));
      }
      for (Check check : table.checks()) {
        String clause = "((" + PinnedCalls.shown(check.sql(), catalog) + "))";
        all.add(
            new Constraint(table, check.name(), "CHECK", StoredSql.columnsOf(check.sql()), clause));
      }
      for (Column column : Iterables.filter(table.columns(), Column::notNull)) {
        String name = table.name().name() + "_" + column.name() + "_not_null";
        all.add(new Constraint(table, name, "CHECK", List.of(), column.name() + " IS NOT NULL"));
      }
    }
    return all;
  }
}
