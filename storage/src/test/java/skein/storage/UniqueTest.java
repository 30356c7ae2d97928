package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.batch;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode.Claim;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;

class UniqueTest extends WritersFixture {
  private static final List<List<Integer>> ON_ID = List.of(List.of(Rows.ID.id()));

  @ParameterizedTest
  @CsvSource({"3, 3", "3, 2000", "3, 40000", "40000, 3", "40000, 40000"})
  void aKeyIsRefusedWhileAnyRowHasIt(int stored, int fresh) {
    insert(shard, KEYED, 0, stored, 1);
    List<Long> overlapping = ids(stored - 1, stored - 1L + fresh);
    assertThatThrownBy(() -> add("t", 0, overlapping))
        .hasMessageStartingWith("[23505] duplicate key value violates unique constraint \"t_pkey\"")
        .hasMessageContaining("Key (id)=(" + (stored - 1) + ") already exists");
    shard.begin("t").rollbackTo(0);
    delete("t", 1, overlapping.subList(0, 1));
    add("t", 1, overlapping);
    assertFails(SqlState.UNIQUE_VIOLATION, () -> add("t", 2, List.of(overlapping.getLast())));
    shard.begin("t").rollbackTo(2);
    commit("t", 2);
    objects.demote(shard, KEYED);
    crash();
    assertFails(SqlState.UNIQUE_VIOLATION, () -> add("u", 0, overlapping));
    deleteAt(3, overlapping);
    add("v", 0, overlapping);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 2000, MANY})
  void theRowsOfOneInsertionMustDifferToo(int count) {
    var ids = new ArrayList<>(ids(0, count));
    ids.add(1L);
    assertFails(SqlState.UNIQUE_VIOLATION, () -> add("t", 0, ids));
    assertFails(SqlState.UNIQUE_VIOLATION, () -> shard.prepare("t"));
    assertThat(files()).containsExactly("log");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 40, 2000})
  void keysAreEqualAsInSqlAndNullsNever(int padding) {
    var number = new Column(1, "n", SqlType.DOUBLE, false, null);
    Table table =
        Rows.table(1, List.of(number), List.of(), Compression.LOW)
            .edit()
            .indexes(List.of(Rows.KEY))
            .build();
    var rows =
        new ArrayList<List<Datum>>(
            Collections.nCopies(2 + padding, Collections.singletonList(null)));
    rows.add(List.of(Datum.of(0.0)));
    rows.add(List.of(Datum.of(Double.NaN)));
    insert(shard, table, Batch.ofRows(table.types(), rows), 1);
    for (double same : List.of(-0.0, -Double.NaN)) {
      Batch row = Batch.ofRows(table.types(), List.of(List.of(Datum.of(same))));
      assertFails(SqlState.UNIQUE_VIOLATION, () -> Rows.write(shard, "t" + same, table, row));
    }
  }

  @ParameterizedTest
  @CsvSource({"true, true, false", "true, false, true", "false, true, true", "false, false, false"})
  void aKeyThatIsBeingWrittenIsWaitedFor(boolean adds, boolean commits, boolean isFree) {
    if (adds) {
      add("first", 0, ids(0, 1));
    } else {
      insert(shard, KEYED, 0, 1, 1);
      delete("first", 0, ids(0, 1));
    }
    Blocked second = blockedInsert("second", List.of());
    assertThat(second.lockWait().holder()).isEqualTo("first");
    if (commits) {
      commit("first", 2);
    } else {
      shard.abort("first");
    }
    if (isFree) {
      second.succeeds();
    } else {
      second.fails(SqlState.UNIQUE_VIOLATION);
    }
  }

  @Test
  void aWaiterDoesNotKeepTheHolderFromWritingTheKeyAgain() {
    insert(shard, KEYED, 0, 1, 1);
    delete("first", 0, ids(0, 1));
    Blocked second = blockedInsert("second", List.of());
    add("first", 1, ids(0, 1));
    commit("first", 2);
    second.fails(SqlState.UNIQUE_VIOLATION);
  }

  @Test
  void anArbiterConflictsOnlyWithWhatTheSnapshotLacks() {
    add("first", 0, ids(0, 1));
    Blocked second = blockedInsert("second", ON_ID);
    commit("first", 2);
    second.fails(SqlState.WRITE_CONFLICT);
    Insertion later = Rows.start(shard.begin("third"), 0, KEYED, batch(ids(0, 1)));
    assertFails(
        SqlState.UNIQUE_VIOLATION,
        () -> later.complete(2, ON_ID, Rows.NO_WAITS, new Cancellation()));
  }

  @Test
  void ofRacingInsertionsOfAKeyExactlyOneWins() {
    var clock = new AtomicLong();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int thread = 0; thread < 4; thread++) {
        String prefix = thread + "-";
        threads.execute(() -> ids(0, 300).forEach(id -> tryInsert(prefix + id, id, clock)));
      }
    }
    assertThat(readAt(LATEST)).isEqualTo(ids(0, 300));
  }

  private void tryInsert(String name, long id, AtomicLong clock) {
    try {
      Rows.start(shard.begin(name), 0, KEYED, batch(List.of(id)))
          .complete(0, List.of(), wait -> wait.over().join(), new Cancellation());
      commit(name, clock.incrementAndGet());
    } catch (SqlError _) {
      shard.abort(name);
    }
  }

  @Test
  void aNewUniqueIndexCountsOnlyTheRowsThatAreLeft() {
    insert(shard, TABLE, 0, MANY, 1);
    List<Long> original = rowIds(TABLE, List.of(7L));
    insert(shard, TABLE, 7, 8, 2);
    Runnable build =
        () -> shard.begin("t").buildIndexes(KEYED, KEYED.indexes(), new Cancellation());
    assertThatThrownBy(build::run)
        .hasMessageContaining("could not create unique index")
        .hasMessageContaining("Key (id)=(7) is duplicated");
    claim("t", 0, Claim.Mode.DELETE, original, Rows.NO_WAITS);
    build.run();
    Rows.write(shard.begin("t"), 1, TABLE, batch(ids(8, 9)));
    assertFails(SqlState.UNIQUE_VIOLATION, build);
  }

  private void add(String transaction, int command, List<Long> ids) {
    Rows.write(shard.begin(transaction), command, KEYED, batch(ids));
  }

  private Blocked blockedInsert(String transaction, List<List<Integer>> arbiters) {
    Insertion insertion = Rows.start(shard.begin(transaction), 0, KEYED, batch(ids(0, 1)));
    return blocked(waiter -> insertion.complete(1, arbiters, waiter, new Cancellation()));
  }
}
