package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode.Claim;

/// A shard with transactions that run on threads of their own, so that they can wait.
abstract class WritersFixture extends ShardFixture {
  static final Table KEYED = Rows.keyedTable(1);

  /// Work that has begun to wait.
  record Blocked(LockWait lockWait, CompletableFuture<?> done) {
    void succeeds() {
      done.join();
    }

    void fails(SqlState state) {
      assertThat(done.handle((_, failure) -> SqlError.from(failure).state()).join())
          .isEqualTo(state);
    }
  }

  /// Starts `work`, and returns once it waits.
  static Blocked blocked(Consumer<LockWait.Waiter> work) {
    var first = new CompletableFuture<LockWait>();
    LockWait.Waiter waiter =
        wait -> {
          first.complete(wait);
          wait.over().join();
        };
    var done = CompletableFuture.runAsync(() -> work.accept(waiter), Thread::startVirtualThread);
    CompletableFuture.anyOf(first, done).join();
    assertThat(done).isNotDone();
    return new Blocked(first.join(), done);
  }

  /// The row ids of the committed rows with these ids.
  final List<Long> rowIds(Table table, List<Long> ids) {
    return ids.stream()
        .map(Rows.rowIds(shard, table, Visibility.at(LATEST, _ -> false))::get)
        .toList();
  }

  @CanIgnoreReturnValue
  final List<RowClaim.Outcome> claim(
      String transaction, int command, Claim.Mode mode, List<Long> rowIds, LockWait.Waiter waiter) {
    return Rows.claim(
        shard.begin(transaction),
        new RowClaim(KEYED, command, mode, Claim.Waiting.WAIT, waiter),
        rowIds);
  }

  final void delete(String transaction, int command, List<Long> ids) {
    claim(transaction, command, Claim.Mode.DELETE, rowIds(KEYED, ids), Rows.NO_WAITS);
  }

  final void commit(String transaction, long timestamp) {
    shard.prepare(transaction);
    shard.commit(transaction, timestamp);
  }

  final void deleteAt(long timestamp, List<Long> ids) {
    delete("d" + timestamp, 0, ids);
    commit("d" + timestamp, timestamp);
  }

  /// The ids, sorted.
  final List<Long> read(Visibility visibility, @Nullable IndexSearch search) {
    try (TableRead read = shard.read(KEYED.id(), visibility, search)) {
      return Rows.scan(read.rowGroups()).stream().sorted().toList();
    }
  }

  final List<Long> readAt(long snapshot) {
    return read(Visibility.at(snapshot, _ -> false), null);
  }

  final List<Long> readIn(String transaction, int command) {
    return read(new Visibility(LATEST, transaction, command, _ -> false), null);
  }
}
