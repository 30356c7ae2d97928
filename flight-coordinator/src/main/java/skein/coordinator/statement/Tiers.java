package skein.coordinator.statement;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.ShardTable;
import skein.segment.dispatch.TableLock;
import skein.segment.dispatch.Transaction;
import skein.storage.PartInfo;
import skein.storage.part.ColdObject;
import skein.tiering.ColdStorage;

/// Moves tables between the segments' disks and tablespaces.
///
/// The catalog names a tablespace before rows go there, and until they have come back, so that it
/// cannot be dropped under them. A move that was cut short is finished by running it again.
final class Tiers {
  private Tiers() {}

  /// Keeps DDL away during a move, but no reader or writer.
  static TableLock lock(Scope scope, Table table) {
    checkAllowed(scope, "ALTER TABLE SET TABLESPACE");
    return new TableLock(List.of(table), LockMode.SHARE_UPDATE_EXCLUSIVE, false, false);
  }

  private static void checkAllowed(Scope scope, String statement) {
    scope.checkWritable(statement);
    scope.checkOutsideBlock(statement);
  }

  /// @param target null for the segments' own disks
  static void move(Scope scope, Table table, @Nullable Tablespace target) {
    if (target == null) {
      moveRows(scope, scope.snapshot(), table, null);
      assign(scope, table, null);
    } else {
      assign(scope, table, target.name());
      try (Snapshot assigned = scope.services().node().snapshot()) {
        moveRows(scope, assigned, table, target);
      }
    }
  }

  /// Moves the rows that were written to tables after these were given a tablespace.
  static void catchUp(Scope scope) {
    checkAllowed(scope, "skein.run_tiering()");
    Catalog catalog = scope.catalog();
    for (Relation relation : catalog.relations()) {
      if (relation instanceof Table leaf && leaf.partitioning() == null) {
        String target = leaf.tablespace();
        if (target != null) {
          moveRows(scope, scope.snapshot(), leaf, requireNonNull(catalog.tablespace(target)));
        }
      }
    }
  }

  /// Prepares to drop a tablespace: deletes the objects of dropped tables while its keys are known,
  /// and makes sure that no unfinished move has left rows in it.
  static void vacate(Scope scope, Tablespace tablespace) {
    scope.dispatcher().collect(scope.snapshot());
    for (ShardTable share : scope.dispatcher().tables(scope.snapshot())) {
      if (share.table().parts().stream().anyMatch(part -> isIn(part, tablespace))) {
        throw notEmpty(tablespace, scope.snapshot().catalog().relation(share.table().tableId()));
      }
    }
  }

  /// @param table null if it has been dropped
  private static SqlError notEmpty(Tablespace tablespace, @Nullable Relation table) {
    SqlError error =
        SqlError.of(
            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
            "tablespace \"%s\" is not empty",
            tablespace.name());
    return table == null
        ? error.hint("Statements may still be reading a dropped table. Try again in a moment.")
        : error.hint("Run the last ALTER TABLE %s SET TABLESPACE again.", table.name());
  }

  private static void checkExists(@Nullable String tablespace, Catalog catalog) {
    if (tablespace != null && catalog.tablespace(tablespace) == null) {
      throw SqlError.of(SqlState.UNDEFINED_OBJECT, "tablespace \"%s\" does not exist", tablespace);
    }
  }

  private static boolean isIn(PartInfo part, Tablespace tablespace) {
    ColdObject object = part.cold();
    return object != null && ColdStorage.tablespaceOf(object).equals(tablespace.name());
  }

  private static void moveRows(
      Scope scope, Snapshot snapshot, Table table, @Nullable Tablespace target) {
    List<Table> leaves = snapshot.catalog().leaves(current(table, snapshot.catalog()));
    scope.dispatcher().move(snapshot, leaves, target, scope.cancellation());
  }

  /// Commits at once, apart from the statement's transaction.
  private static void assign(Scope scope, Table table, @Nullable String tablespace) {
    scope.cancellation().check();
    try (Transaction transaction = scope.dispatcher().begin()) {
      transaction.commit(
          latest -> {
            checkExists(tablespace, latest);
            List<Table> assigned =
                latest.tree(current(table, latest)).stream()
                    .map(member -> member.withTablespace(tablespace))
                    .toList();
            return CatalogEdit.NONE.putting(List.of(), assigned, List.of());
          });
    }
  }

  private static Table current(Table table, Catalog catalog) {
    if (catalog.relation(table.id()) instanceof Table current) {
      return current;
    }
    throw SqlError.of(
        SqlState.UNDEFINED_TABLE, "relation \"%s\" was dropped meanwhile", table.name().name());
  }
}
