package skein.coordinator.statement;

import com.google.common.collect.MapMaker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import skein.cluster.Batcher;
import skein.coordinator.session.Activity;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;
import skein.engine.function.SequenceValues;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.Execution;
import skein.segment.dispatch.Transaction;

/// Lets small inserts that commit by themselves, and wait for the same table at the same time,
/// share one plan and one transaction. These cost much more than a row does.
///
/// Each statement has its own outcome. A shared transaction waits for no lock, and if it fails or
/// any of its statements is cancelled, each of them runs again alone. The rows are computed before
/// the table is locked, so a statement that then waits for it and starts over skips sequence
/// values.
final class SharedInserts {
  private static final int MAX_GROUP_ROWS = 2_000;

  /// The least there is, since 0 means none.
  private static final long LOCK_TIMEOUT_MILLIS = 1;

  private record Key(long catalogVersion, long tableId, List<Object> reach) {}

  private record Member(Scope scope, ValuesInsert insert, List<List<@Nullable Datum>> rows) {}

  private final ConcurrentMap<Key, Lane> lanes = new MapMaker().weakValues().makeMap();

  /// Commits the rows with those of others, or else leaves them in the transaction of `scope`.
  /// Returns their number.
  long run(Scope scope, ValuesInsert insert) {
    if (scope.context().isolation().keepsSnapshot() && !insert.isConstant()) {
      // It would not start over after a wait for the table, whose holder may set a sequence.
      return Writes.counted(scope, insert.plan(), false, Map.of()).rowsWritten();
    }
    var member = new Member(scope, insert, insert.rows(scope));
    var key =
        new Key(
            scope.catalog().version(),
            insert.target().id(),
            insert.reach(scope.snapshot().shardMap()));
    return lanes.computeIfAbsent(key, _ -> new Lane()).commit(member)
        ? member.rows().size()
        : Writes.counted(scope, insert.storing(member.rows()), false, Map.of()).rowsWritten();
  }

  /// Commits one group at a time, while the next gathers.
  private static final class Lane {
    private final Batcher<Member, Boolean> groups = new Batcher<>(Group::new);
    private volatile Cancellation running = new Cancellation();

    boolean commit(Member member) {
      var isWaiting = new AtomicBoolean(true);
      member
          .scope()
          .cancellation()
          .onCancel(
              reason -> {
                if (isWaiting.get()) {
                  running.cancel(reason);
                }
              });
      try {
        return groups.call(member);
      } finally {
        isWaiting.set(false);
      }
    }

    private final class Group implements Batcher.Batch<Member, Boolean> {
      private final List<Member> members = new ArrayList<>();
      private final List<List<@Nullable Datum>> rows = new ArrayList<>();

      @Override
      public boolean add(Member member) {
        if (rows.size() >= MAX_GROUP_ROWS) {
          return false;
        }
        members.add(member);
        rows.addAll(member.rows());
        return true;
      }

      /// Returns false if nothing was written.
      @Override
      public Boolean send() {
        var cancellation = new Cancellation();
        running = cancellation;
        if (members.stream().anyMatch(member -> member.scope().cancellation().isCancelled())) {
          return false;
        }
        Scope first = members.getFirst().scope();
        try (Transaction transaction = first.dispatcher().begin()) {
          if (!write(transaction, cancellation) || !commit(transaction)) {
            return false;
          }
          first
              .services()
              .statistics()
              .written(transaction.writtenRows(), first.snapshot()::statistics);
          return true;
        }
      }

      private boolean write(Transaction transaction, Cancellation cancellation) {
        Member first = members.getFirst();
        var execution =
            new Execution(
                first.insert().storing(rows),
                first.scope().snapshot(),
                first
                    .scope()
                    .context()
                    .settings()
                    .edit(copy -> copy.lockTimeoutMillis = LOCK_TIMEOUT_MILLIS),
                Activity.nowMicros(),
                false,
                cancellation,
                _ -> BatchSource.of(List.of()),
                new AtomicReference<>(SequenceValues.NONE));
        try {
          transaction.run(execution, transaction.nextCommand(), Output.DISCARD);
          return !cancellation.isCancelled();
        } catch (SqlError _) {
          // The statement that is at fault will meet the error again.
          return false;
        }
      }

      /// Other failures go to all members: after some of them the rows may have been written.
      private static boolean commit(Transaction transaction) {
        try {
          transaction.commit();
          return true;
        } catch (SqlError error) {
          if (error.state() != SqlState.WRITE_CONFLICT) {
            throw error;
          }
          return false;
        }
      }
    }
  }
}
