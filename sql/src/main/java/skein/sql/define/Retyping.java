package skein.sql.define;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.function.CastContext;
import skein.engine.function.FunctionCatalog;
import skein.sql.bind.Binder;
import skein.sql.bind.TableRows;
import skein.sql.bind.TypeNames;
import skein.sql.parser.SqlText;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.SequenceOptions;

/// ALTER COLUMN TYPE. All such actions of a statement read the old row, and share one rewrite.
final class Retyping {
  private Retyping() {}

  static void apply(Workspace workspace, Table table, List<Alteration.Retype> actions) {
    workspace.lock(table);
    var types = new LinkedHashMap<Integer, SqlType>();
    var values = new HashMap<String, Expression>();
    for (Alteration.Retype action : actions) {
      Column column = Lookup.column(table, action.column());
      SqlType type = TypeNames.resolve(action.type());
      checkAllowed(workspace, table, column, action.column());
      if (values.containsKey(column.name())) {
        throw SqlError.of(
            SqlState.FEATURE_NOT_SUPPORTED,
            "cannot alter type of column \"%s\" twice",
            column.name());
      }
      if (action.using() == null) {
        checkConvertible(column, type);
      }
      if (action.using() != null || !type.equals(column.type())) {
        types.put(column.id(), type);
        values.put(
            column.name(),
            requireNonNullElse(action.using(), new Expression.ColumnName(action.column())));
      }
      if (column.identity() != null) {
        Sequences.checkIdentityType(type);
        Sequences.alter(
            workspace, Sequences.ofIdentity(workspace, column), type, SequenceOptions.NONE);
      }
    }
    if (!types.isEmpty()) {
      Table rewritten = Rewrites.rewrite(workspace, table, each -> retyped(each, types), values);
      workspace.tree(rewritten).forEach(each -> recheck(workspace, each, types.keySet()));
    }
  }

  private static void checkAllowed(Workspace workspace, Table table, Column column, Name name) {
    ColumnChanges.requireOwn(table, name, "alter");
    ColumnChanges.requireNoPartitionKey(workspace, table, column, "alter");
    List<SchemaMember> users = Views.using(workspace, table, column);
    if (!users.isEmpty()) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "cannot alter type of a column used by a view or a function")
          .at(name.at())
          .hint("Drop %s first.", users.getFirst().name());
    }
  }

  private static void checkConvertible(Column column, SqlType type) {
    if (!type.equals(column.type())
        && FunctionCatalog.cast(column.type(), type, CastContext.ASSIGNMENT) == null) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "column \"%s\" cannot be cast automatically to type %s",
              column.name(),
              type)
          .hint(
              "You might need to specify \"USING %s::%s\".", StoredSql.quote(column.name()), type);
    }
  }

  private static Table retyped(Table table, Map<Integer, SqlType> types) {
    var columns = new ArrayList<Column>();
    for (Column column : table.columns()) {
      SqlType type = types.get(column.id());
      boolean keepsEncoding =
          type == null || column.encoding().stream().allMatch(step -> step.suits(type.kind()));
      Column changed = type == null ? column : withType(column, type);
      columns.add(keepsEncoding ? changed : changed.withEncoding(List.of()));
    }
    return table.edit().columns(columns).build();
  }

  /// A default that is a quoted literal was a value of the old type, and must not be read anew.
  private static Column withType(Column column, SqlType type) {
    String sql = column.defaultSql();
    boolean isUntyped = sql != null && SqlText.expression(sql) instanceof Expression.StringLiteral;
    return isUntyped
        ? column.withType(type).withDefault("CAST(" + sql + " AS " + column.type() + ")")
        : column.withType(type);
  }

  /// Checks the defaults, and the checks that the table's parent does not cover. The copy itself
  /// enforces NOT NULL and keys.
  private static void recheck(Workspace workspace, Table table, Set<Integer> columnIds) {
    Table parent = workspace.parentOf(table);
    List<Column> columns = columnIds.stream().map(table::column).toList();
    columns.forEach(column -> checkDefault(workspace, column));
    for (Check check : table.checks()) {
      if (columns.stream().anyMatch(column -> Checks.reads(check, column))
          && (parent == null || !parent.checks().contains(check))) {
        new TableRows(table, workspace.environment()).check(SqlText.expression(check.sql()));
        if (check.validated()) {
          Verifications.check(workspace, table, check);
        }
      }
    }
  }

  private static void checkDefault(Workspace workspace, Column column) {
    try {
      if (column.defaultSql() != null) {
        new Binder(workspace.environment())
            .checkDefault(SqlText.expression(column.defaultSql()), column);
      }
    } catch (SqlError error) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "default for column \"%s\" cannot be cast automatically to type %s",
              column.name(),
              column.type())
          .causedBy(error);
    }
  }
}
