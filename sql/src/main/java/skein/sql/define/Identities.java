package skein.sql.define;

import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Name;

/// The actions of ALTER TABLE on identity columns. A table and its partitions share one sequence.
final class Identities {
  private Identities() {}

  static void add(Workspace workspace, Table table, Alteration.AddIdentity add) {
    Column column = own(table, add.column());
    if (!column.notNull()) {
      throw unfit(table, column, "must be declared NOT NULL before identity can be added");
    }
    if (column.defaultSql() != null) {
      throw unfit(
          table,
          column,
          column.identity() != null
              ? "is already an identity column"
              : "already has a default value");
    }
    Column counting = new NewColumns(workspace, table).withIdentity(column, add.identity());
    ColumnChanges.edit(workspace, table, column, each -> sharing(each, counting));
  }

  static void alter(Workspace workspace, Table table, Alteration.AlterIdentity alter) {
    Column column = own(table, alter.column());
    requireIdentity(table, column);
    Sequences.checkIdentityOptions(alter.options());
    Sequences.alter(workspace, Sequences.ofIdentity(workspace, column), alter.options());
    if (alter.kind() != null) {
      ColumnChanges.edit(workspace, table, column, each -> each.withIdentity(alter.kind()));
    }
  }

  static void drop(Workspace workspace, Table table, Alteration.DropIdentity drop) {
    Column column = own(table, drop.column());
    if (drop.ifExists() && column.identity() == null) {
      return;
    }
    requireIdentity(table, column);
    Sequence sequence = Sequences.ofIdentity(workspace, column);
    ColumnChanges.edit(workspace, table, column, Identities::without);
    new Drops(workspace, "sequence " + sequence.name(), false).members(List.of(sequence));
  }

  /// The column, counted by the sequence of `identity` if that is an identity column.
  static Column sharing(Column column, Column identity) {
    return identity.identity() == null
        ? column
        : column.withIdentity(identity.identity()).withDefault(identity.defaultSql());
  }

  static Column without(Column column) {
    return column.identity() == null ? column : column.withIdentity(null).withDefault(null);
  }

  /// For the changes that an identity column does not take.
  static void refuse(Table table, Column column) {
    if (column.identity() != null) {
      throw SqlError.of(
          SqlState.SYNTAX_ERROR,
          "column \"%s\" of relation \"%s\" is an identity column",
          column.name(),
          table.name().name());
    }
  }

  private static Column own(Table table, Name name) {
    Column column = Lookup.column(table, name);
    ColumnChanges.requireOwn(table, name, "change the identity of");
    return column;
  }

  private static void requireIdentity(Table table, Column column) {
    if (column.identity() == null) {
      throw unfit(table, column, "is not an identity column");
    }
  }

  private static SqlError unfit(Table table, Column column, String complaint) {
    return SqlError.of(
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
        "column \"%s\" of relation \"%s\" %s",
        column.name(),
        table.name().name(),
        complaint);
  }
}
