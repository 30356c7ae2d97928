package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.segment.Warehouse.range;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Distribution;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.Claim;
import skein.core.plan.Slice.Motion;
import skein.core.value.Datum;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Request;
import skein.segment.client.SegmentClient;

/// What the commands of one transaction see, and what they leave behind.
class CommandTest extends WarehouseTest {
  private Table table;

  @BeforeEach
  void fillTable() {
    table = warehouse.createTable();
    warehouse.insert(table, 1, 100);
  }

  @Test
  void aCommandSeesEarlierOnesButNotItself() {
    Client client = client();
    client.delete(table, 51, 100);
    var plans = new Plans();
    PlanNode shifted =
        Plans.project(Plans.scan(table), Plans.operator(Plans.column(0), "+", Plans.number(50)));
    var copy =
        new PlanNode.Insert(plans.redistribute(shifted, Plans.ALL, 0), table, List.of(table));

    assertThat(client.run(plans.top(plans.gather(copy)))).isEqualTo(range(51, 100));
    assertThat(client.delete(table, 41, 60)).isEqualTo(range(41, 60));

    assertThat(client.keys(table)).hasSize(80);
    assertThat(warehouse.keys(table)).isEqualTo(range(1, 100));
    assertThat(client.transaction.writtenRows()).isEqualTo(Map.of(table.id(), 120L));
    client.commit();
    assertThat(warehouse.keys(table)).hasSize(80).doesNotContainAnyElementsOf(range(41, 60));
  }

  @Test
  void aRollbackUndoesRowsDeletesAndLocksFromItsCommandOn() {
    Client client = client();
    client.insert(table, 101, 110);
    Table other = warehouse.createTable();
    int savepoint = client.transaction.nextCommand();
    for (int round = 0; round < 2; round++) {
      client.delete(table, 1, 105);
      client.insert(other, 1, 10);
      client.transaction.rollbackTo(savepoint);
    }

    assertThat(client.keys(table)).isEqualTo(range(1, 110));
    assertThat(client().canLock(other, LockMode.ACCESS_EXCLUSIVE)).isTrue();
    warehouse.write(Plans.delete(table, 1, 10));
    client.commit();
    assertThat(warehouse.keys(table)).isEqualTo(range(11, 110));
    assertThat(warehouse.keys(other)).isEmpty();
  }

  @Test
  void aFailedCommandBlocksTheCommitUntilItIsRolledBack() {
    Client client = client();
    client.delete(table, 1, 10);
    int savepoint = client.transaction.nextCommand();
    var nothing = new PlanNode.Values(table.types(), List.of(Collections.singletonList(null)));
    var rows = new PlanNode.UnionAll(List.of(Plans.series(1, 50_000), nothing));

    assertThatThrownBy(() -> client.run(Plans.insert(rows, table, List.of(table))))
        .hasMessageStartingWith("[23502]");
    assertThatThrownBy(client::commit).isInstanceOf(IllegalStateException.class);

    client.transaction.rollbackTo(savepoint);
    client.commit();
    assertThat(warehouse.keys(table)).isEqualTo(range(11, 100));
  }

  @Test
  void aRequestThatItsRollbackOvertookIsRefused() {
    Client client = client();
    var lost = new AtomicReference<Request<?>>();
    warehouse.interceptor =
        (segment, request) -> {
          if (segment == 0 && request instanceof Request.Lock) {
            lost.set(request);
            throw SqlError.of(SqlState.CONNECTION_FAILURE, "lost");
          }
        };
    int savepoint = client.transaction.nextCommand();
    assertThatThrownBy(() -> client.lock(table, LockMode.EXCLUSIVE)).hasMessageEndingWith("lost");
    SegmentClient segment =
        warehouse.clients.of(warehouse.cluster.shardMap().segments().getFirst());

    client.transaction.rollbackTo(savepoint);
    assertThatThrownBy(() -> segment.call(lost.get(), new Cancellation()))
        .hasMessageStartingWith("[40001]");
    client.close();
    assertThatThrownBy(() -> segment.call(lost.get(), new Cancellation()))
        .hasMessageStartingWith("[40001]");
  }

  @Test
  void rowsThatHaveMovedAreSentBackToTheirOwnersAndDeletedOnce() {
    var plans = new Plans();
    PlanNode scan = Plans.scanWithIds(table, 1, 60);
    PlanNode twice = plans.redistribute(new PlanNode.UnionAll(List.of(scan, scan)), Plans.ALL);
    PlanNode home = plans.send(twice, Plans.ALL, new Motion.ToOwner(1));
    PlanNode deleted = Plans.claim(home, table, Claim.Mode.DELETE, Claim.Waiting.WAIT, null);
    Client client = client();

    assertThat(client.run(plans.top(plans.gather(deleted)))).isEqualTo(range(1, 60));
    assertThat(client.keys(table)).isEqualTo(range(61, 100));
  }

  @Test
  void aWriteGoesOnWhenNobodyWantsItsRows() {
    var plans = new Plans();
    var insert =
        new PlanNode.Insert(
            plans.redistribute(Plans.series(101, 200_000), Plans.ONE, 0), table, List.of(table));

    warehouse.write(plans.top(new PlanNode.Limit(plans.gather(insert), 0, 1L)));

    assertThat(warehouse.keys(table)).hasSize(200_000);
  }

  @Test
  void allCopiesOfAReplicatedTableHaveTheSameRowsAndIds() {
    Table replicated = warehouse.createTable(new Distribution.Replicated());
    warehouse.insert(replicated, 1, 20_000);
    Client client = client();
    client.insert(replicated, 20_001, 20_010);
    assertThat(client.delete(replicated, 11, 20_005)).hasSize(19_995);
    int savepoint = client.transaction.nextCommand();
    client.delete(replicated, 1, 5);
    client.insert(replicated, -5, 0);
    client.transaction.rollbackTo(savepoint);
    client.commit();
    warehouse.stop(0);
    warehouse.start(0);
    warehouse.insert(replicated, 30_000, 30_000);

    Multiset<List<Datum>> rows =
        HashMultiset.create(
            warehouse.rows(Plans.everywhere(Plans.scanWithIds(replicated, -9, 99_999))));
    assertThat(rows.entrySet())
        .hasSize(16)
        .allMatch(row -> row.getCount() == warehouse.segmentCount());
    assertThat(rows.elementSet()).extracting(row -> row.get(1)).doesNotHaveDuplicates();
  }

  @Test
  void aTransactionCannotGoOnWithoutWhatARestartLost() {
    Client client = client();
    client.delete(table, 1, 100);
    warehouse.stop(0);
    warehouse.start(0);

    assertThatThrownBy(() -> client.keys(table))
        .hasMessageStartingWith("[40001] segment 0 has restarted");
    assertThatThrownBy(client::commit).hasMessageStartingWith("[40001]");
    client.close();
    assertThat(warehouse.keys(table)).isEqualTo(range(1, 100));
  }

  @Test
  void serializableTransactionsCannotBothWriteWhatTheOtherRead() {
    Table other = warehouse.createTable();
    Client first = client();
    Client second = client();
    Client reader = client();
    Stream.of(first, second, reader).forEach(client -> client.transaction.requireSerializable());
    first.keys(other);
    second.keys(table);
    reader.keys(table);
    first.insert(table, 0, 0);
    second.insert(other, 0, 0);

    first.commit();

    assertThatThrownBy(second::commit).hasMessageStartingWith("[40001] could not serialize");
    reader.commit();
    assertThat(warehouse.keys(other)).isEmpty();
  }
}
