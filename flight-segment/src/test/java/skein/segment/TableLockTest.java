package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.segment.Warehouse.range;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Distribution;
import skein.core.catalog.LockMode;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.QueryPlan;
import skein.core.settings.Settings;
import skein.segment.dispatch.TableLock;

class TableLockTest extends WarehouseTest {
  /// "Conflicting Lock Modes" of PostgreSQL's manual, from ACCESS SHARE to ACCESS EXCLUSIVE.
  private static final String CONFLICTS =
      """
      .......X
      ......XX
      ....XXXX
      ...XXXXX
      ..XX.XXX
      ..XXXXXX
      .XXXXXXX
      XXXXXXXX
      """;

  private Table table;
  private Client first;
  private Client second;

  @BeforeEach
  void createTable() {
    table = warehouse.createTable();
    first = client();
    second = client();
  }

  @Test
  void modesConflictAsInPostgreSql() {
    var found = new StringBuilder();
    for (LockMode held : LockMode.values()) {
      try (Client holder = client()) {
        holder.lock(table, held);
        for (LockMode wanted : LockMode.values()) {
          found.append(second.canLock(table, wanted) ? '.' : 'X');
        }
        found.append('\n');
      }
    }
    assertThat(found).hasToString(CONFLICTS);
  }

  @Test
  void plansLockWhatTheyReadAndWrite() {
    first.keys(table);
    assertThat(second.canLock(table, LockMode.EXCLUSIVE)).isTrue();
    assertThat(second.canLock(table, LockMode.ACCESS_EXCLUSIVE)).isFalse();

    first.insert(table, 1, 1);
    assertThat(second.canLock(table, LockMode.SHARE_UPDATE_EXCLUSIVE)).isTrue();
    assertThat(second.canLock(table, LockMode.SHARE)).isFalse();

    first.commit();
    assertThat(warehouse.locks()).isEmpty();
  }

  @Test
  void aLockCoversPartitionsButNotSiblings() {
    var hashed = new Distribution.Hashed(List.of(0));
    Table top = warehouse.newTable(hashed, new Table.Partitioning(Table.Strategy.HASH, 0), null);
    Table even =
        warehouse.newTable(
            hashed, null, new Table.Parent(top.id(), new PartitionBound.Hashed(2, 0)));
    Table odd =
        warehouse.newTable(
            hashed, null, new Table.Parent(top.id(), new PartitionBound.Hashed(2, 1)));
    warehouse.define(CatalogEdit.NONE.putting(List.of(), List.of(top, even, odd), List.of()));

    first.lock(even, LockMode.EXCLUSIVE);
    assertThat(second.canLock(odd, LockMode.EXCLUSIVE)).isTrue();
    assertThat(second.canLock(top, LockMode.ROW_EXCLUSIVE)).isFalse();

    first.lock(top, LockMode.SHARE);
    assertThat(second.canLock(odd, LockMode.ROW_EXCLUSIVE)).isFalse();
  }

  @Test
  void newWritersQueueBehindALockThatWaitsButThoseItWaitsForGoOn() {
    first.insert(table, 1, 1);
    var locking = second.block(client -> client.lock(table, LockMode.EXCLUSIVE));
    Client third = client();
    var late = third.block(client -> client.insert(table, 0, 0));

    first.insert(table, 2, 50);
    first.lock(table, LockMode.ROW_SHARE);
    first.commit();

    locking.join();
    assertThat(second.keys(table)).isEqualTo(range(1, 50));
    assertThat(late).isNotDone();
    var next = client().block(client -> client.lock(table, LockMode.EXCLUSIVE));
    second.commit();

    // Its snapshot is outdated by now, but it keeps its place for the next try.
    assertThatThrownBy(late::join).hasMessageContaining("[40001] table");
    third.transaction.rollbackTo(1);
    third.insert(table, 0, 0);
    assertThat(next).isNotDone();
    third.commit();
    next.join();
  }

  @Test
  void aReaderOutsideATransactionWaitsOnlyForAccessExclusive() {
    first.lock(table, LockMode.EXCLUSIVE);
    assertThat(warehouse.keys(table)).isEmpty();

    first.lock(table, LockMode.ACCESS_EXCLUSIVE);
    warehouse.settings = Settings.DEFAULT.edit(copy -> copy.lockTimeoutMillis = 20);
    assertThatThrownBy(() -> warehouse.keys(table)).hasMessageStartingWith("[55P03]");
  }

  @Test
  void aPlanFromBeforeARedefinitionMayReadButNotWrite() {
    QueryPlan insert = Plans.insert(Plans.series(1, 1), table, List.of(table));
    try (Snapshot old = warehouse.node.snapshot()) {
      first.lock(new TableLock(List.of(table), LockMode.SHARE, false, true));
      first.transaction.commit(_ -> CatalogEdit.NONE.putting(List.of(), List.of(table), List.of()));

      assertThat(second.run(Plans.everywhere(Plans.scan(table)), old)).isEmpty();
      assertThatThrownBy(() -> second.run(insert, old))
          .isInstanceOfSatisfying(
              SqlError.class,
              error -> assertThat(error.state()).isEqualTo(SqlState.WRITE_CONFLICT));
    }
    second.transaction.rollbackTo(1);
    second.run(insert);
    second.commit();
    assertThat(warehouse.keys(table)).containsExactly(1L);
  }

  @Test
  void aLockThatChangesNoDefinitionFailsNoWriter() {
    try (Snapshot old = warehouse.node.snapshot()) {
      first.lock(table, LockMode.ACCESS_EXCLUSIVE);
      first.insert(table, 1, 1);
      first.commit();

      second.run(Plans.insert(Plans.series(2, 2), table, List.of(table)), old);
    }
    second.commit();
    assertThat(warehouse.keys(table)).containsExactly(1L, 2L);
  }
}
