package skein.sql.define;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Check;
import skein.core.catalog.Comment;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Name;
import skein.sql.syntax.TableElement;

/// The actions of ALTER TABLE on checks and keys, which share the names of a table's constraints.
final class Constraints {
  private Constraints() {}

  static boolean exists(Table table, String name) {
    return Checks.named(table, name) != null || key(table, name) != null;
  }

  static void requireFree(Table table, String name) {
    if (exists(table, name)) {
      throw SqlError.of(
          SqlState.DUPLICATE_OBJECT,
          "constraint \"%s\" for relation \"%s\" already exists",
          name,
          table.name().name());
    }
  }

  static void add(Workspace workspace, Table table, TableElement constraint) {
    if (constraint instanceof TableElement.CheckConstraint written) {
      Check check = Checks.add(workspace, table, written, written.validates());
      if (check.validated()) {
        Verifications.check(workspace, table, check);
      }
    } else if (constraint instanceof TableElement.KeyConstraint key) {
      for (int id : key.isPrimary() ? Lookup.columnIds(table, key.columns()) : List.<Integer>of()) {
        ColumnChanges.setNotNull(workspace, table, table.column(id));
      }
      Indexes.building(
          workspace, table, () -> Indexes.addKey(workspace, workspace.latest(table), key));
    }
  }

  static void drop(Workspace workspace, Table table, Alteration.DropConstraint drop) {
    String name = drop.constraint().last();
    if (drop.ifExists() && !exists(table, name)) {
      return;
    }
    requireOwn(workspace, table, drop.constraint(), "drop");
    Index key = key(table, name);
    if (key != null) {
      Indexes.remove(workspace, table, key);
    } else {
      workspace.editTree(
          table, each -> Checks.edited(each, check -> check.name().equals(name) ? null : check));
    }
  }

  static void validate(Workspace workspace, Table table, Name name) {
    requireExists(table, name);
    Check check = Checks.named(table, name.last());
    if (check == null) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE,
              "constraint \"%s\" of relation \"%s\" is not a check constraint",
              name,
              table.name().name())
          .at(name.at());
    }
    if (!check.validated()) {
      Verifications.check(workspace, table, check);
      editCheck(workspace, table, check.name(), own -> new Check(own.name(), own.sql(), true));
    }
  }

  static void rename(Workspace workspace, Table table, Name from, Name to) {
    Index key = key(table, from.last());
    if (key != null) {
      Indexes.rename(workspace, table, key, to.last());
      return;
    }
    requireOwn(workspace, table, from, "rename");
    for (Table each : workspace.tree(table)) {
      requireFree(each, to.last());
      Comments.rename(workspace, each.id(), Comment.Part.CONSTRAINT, from.last(), to.last());
    }
    editCheck(
        workspace, table, from.last(), own -> new Check(to.last(), own.sql(), own.validated()));
  }

  private static void editCheck(
      Workspace workspace, Table table, String name, UnaryOperator<Check> edit) {
    workspace.editTree(
        table,
        each ->
            Checks.edited(each, check -> check.name().equals(name) ? edit.apply(check) : check));
  }

  private static @Nullable Index key(Table table, String name) {
    Index index = Indexes.named(table, name);
    return index != null && index.isConstraint() ? index : null;
  }

  static void requireExists(Table table, Name name) {
    if (!exists(table, name.last())) {
      throw SqlError.of(
              SqlState.UNDEFINED_OBJECT,
              "constraint \"%s\" of relation \"%s\" does not exist",
              name,
              table.name().name())
          .at(name.at());
    }
  }

  private static void requireOwn(Workspace workspace, Table table, Name name, String verb) {
    requireExists(table, name);
    Table parent = workspace.parentOf(table);
    Index key = key(table, name.last());
    if (key != null
        ? key.inherited()
        : parent != null && Checks.named(parent, name.last()) != null) {
      throw SqlError.of(
              SqlState.INVALID_TABLE_DEFINITION,
              "cannot %s inherited constraint \"%s\" of relation \"%s\"",
              verb,
              name,
              table.name().name())
          .at(name.at());
    }
  }
}
