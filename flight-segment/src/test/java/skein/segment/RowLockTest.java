package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.segment.Warehouse.range;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import skein.cluster.store.Eventually;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.Claim;
import skein.core.plan.Slice.Motion;
import skein.core.settings.Settings;
import skein.core.value.Datum;

class RowLockTest extends WarehouseTest {
  private Table table;
  private Client first;
  private Client second;

  /// Keys in the first segment and in the last.
  private long here;

  private long there;

  @BeforeEach
  void fillTable() {
    table = warehouse.createTable();
    warehouse.insert(table, 1, 30);
    List<List<Datum>> rows = warehouse.rows(Plans.everywhere(Plans.scan(table)));
    rows.sort(Comparator.comparingLong(row -> row.get(1).asLong()));
    here = rows.getFirst().getFirst().asLong();
    there = rows.getLast().getFirst().asLong();
    first = client();
    second = client();
  }

  private static void assertFails(CompletableFuture<?> statement, SqlState state) {
    assertThatThrownBy(statement::join)
        .cause()
        .isInstanceOfSatisfying(
            SqlError.class, error -> assertThat(error.state()).isEqualTo(state));
  }

  @Test
  void aWriterWaitsAndThenConflictsIfTheHolderCommitted() {
    first.delete(table, 1, 10);
    var waiting = second.block(client -> client.delete(table, 10, 20));
    assertThat(second.locks())
        .anyMatch(lock -> lock.blockers().equals(List.of(first.transaction.name())));

    first.commit();

    assertFails(waiting, SqlState.WRITE_CONFLICT);
  }

  @Test
  void aWriterWaitsAndThenWinsIfTheHolderRolledBack() {
    first.delete(table, 1, 10);
    var waiting = second.block(client -> client.delete(table, 10, 20));

    first.close();

    waiting.join();
    second.commit();
    assertThat(warehouse.keys(table)).hasSize(19);
  }

  @Test
  void aWaitEndsAtTheTimeoutOrACancel() {
    first.run(Plans.claim(table, 1, 1, Claim.Mode.SHARE, Claim.Waiting.WAIT));
    second.settings = Settings.DEFAULT.edit(copy -> copy.lockTimeoutMillis = 20);
    assertThatThrownBy(() -> second.delete(table, 1, 1))
        .hasMessage("[55P03] canceling statement due to lock timeout");

    Client third = client();
    var waiting = third.block(client -> client.delete(table, 1, 1));
    third.cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "canceled"));
    assertFails(waiting, SqlState.QUERY_CANCELED);
  }

  @Test
  void heldRowsAreRefusedOrSkippedAndALimitLocksNoMoreThanItReturns() {
    var plans = new Plans();
    PlanNode two =
        Plans.claim(
            Plans.scanWithIds(table, 1, 30),
            table,
            Claim.Mode.EXCLUSIVE,
            Claim.Waiting.SKIP_LOCKED,
            2L);
    List<Long> held = first.run(plans.top(plans.send(two, Plans.ONE, new Motion.Gather())));

    assertThat(held).hasSize(2);
    assertThat(second.run(Plans.claim(table, 1, 30, Claim.Mode.SHARE, Claim.Waiting.SKIP_LOCKED)))
        .hasSize(28)
        .doesNotContainAnyElementsOf(held);
    assertThatThrownBy(
            () -> second.run(Plans.claim(table, 1, 30, Claim.Mode.SHARE, Claim.Waiting.NOWAIT)))
        .hasMessageStartingWith("[55P03]");
  }

  @Test
  void aDeadlockAcrossSegmentsFailsOneTransaction() {
    first.delete(table, here, here);
    second.delete(table, there, there);
    var one = first.block(client -> client.delete(table, there, there));
    var other = second.start(client -> client.delete(table, here, here));

    assertThatThrownBy(CompletableFuture.anyOf(one, other)::join)
        .hasMessageContaining("[40P01] deadlock detected");

    Client survivor = one.isDone() ? second : first;
    var going = one.isDone() ? other : one;
    (one.isDone() ? first : second).close();
    going.join();
    survivor.commit();
    assertThat(warehouse.keys(table)).hasSize(28);
  }

  @Test
  void aStatementThatHoldsNothingFromEarlierOnesGivesWayWithAConflict() {
    first.delete(table, 30, 30);
    var sweep = second.block(client -> client.delete(table, 1, 30));
    Eventually.holds(
        () -> assertThat(second.locks()).anyMatch(lock -> lock.mode() == null && lock.granted()));
    var meeting = first.start(client -> client.delete(table, 1, 30));

    assertFails(sweep, SqlState.WRITE_CONFLICT);

    second.close();
    meeting.join();
  }

  @Test
  void aDeadlockOfARowAndATableIsSeen() {
    Table other = warehouse.createTable();
    first.lock(other, LockMode.EXCLUSIVE);
    second.delete(table, there, there);
    var one = first.block(client -> client.delete(table, there, there));
    var two = second.start(client -> client.insert(other, 1, 1));

    assertThatThrownBy(CompletableFuture.anyOf(one, two)::join).hasMessageContaining("[40P01]");
  }

  @Test
  void theLocksOfADeadCoordinatorEndWithItsLease() {
    first.delete(table, 1, 30);
    first.lock(table, LockMode.ACCESS_EXCLUSIVE);

    warehouse.coordinatorStore.expireLease();

    Eventually.holds(() -> assertThat(warehouse.locks()).isEmpty());
    assertThatThrownBy(() -> first.keys(table)).hasMessageStartingWith("[40001]");
    assertThatThrownBy(first::commit).hasMessageStartingWith("[40001]");
    assertThat(warehouse.keys(table)).isEqualTo(range(1, 30));
    Eventually.holds(() -> assertThatCode(warehouse::createTable).doesNotThrowAnyException());
  }
}
