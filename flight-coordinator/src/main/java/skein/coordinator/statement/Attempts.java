package skein.coordinator.statement;

import java.time.Duration;
import java.util.List;
import skein.coordinator.transaction.OpenTransaction;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Isolation;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.TableLock;
import skein.sql.ParsedStatement;

/// Runs a statement until it meets no write conflict. READ COMMITTED undoes the attempt and starts
/// over on a new snapshot, so a statement's effect is that of one moment; the higher levels fail.
final class Attempts {
  /// A statement that has lost this often and for this long shuts other writers out. Otherwise a
  /// long UPDATE might never get past a row that others keep changing.
  private static final int PATIENT_CONFLICTS = 5;

  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /// Short, because the user asked for no such lock: it must not wait for an idle transaction, nor
  /// long enough to make another the victim of a deadlock.
  private static final long SHUT_OUT_TIMEOUT_MILLIS = 200;

  private final Context context;
  private final Job job;
  private final Output output;
  private final long startNanos = System.nanoTime();
  private int conflicts;
  private List<Table> contended = List.of();

  private Attempts(Context context, Job job, Output output) {
    this.context = context;
    this.job = job;
    this.output = output;
  }

  /// Returns the number of rows written.
  static long run(Context context, Job job, Output output) {
    return new Attempts(context, job, output).run();
  }

  static boolean mayRetry(SqlError error, Isolation isolation) {
    return error.state() == SqlState.WRITE_CONFLICT && !isolation.keepsSnapshot();
  }

  private long run() {
    int batchCount = output.batchCount();
    while (true) {
      OpenTransaction.Mark mark = context.transaction().mark();
      var scope = new Scope(context, job, mark.command());
      var commands = new Commands(scope, output);
      try (scope) {
        if (isStarving()) {
          shutOthersOut(scope);
        }
        return commands.execute();
      } catch (SqlError error) {
        if (!mayRetry(error, context.isolation())
            || !job.isRepeatable()
            || !output.truncate(batchCount)) {
          throw error;
        }
      }
      // A query has nothing to undo, and later statements may have run beside it.
      if (job.kind() != ParsedStatement.Kind.QUERY) {
        context.transaction().rollbackTo(mark);
      }

      conflicts++;
      contended = commands.claimedTables();
    }
  }

  private boolean isStarving() {
    return conflicts >= PATIENT_CONFLICTS && System.nanoTime() - startNanos >= PATIENCE.toNanos();
  }

  private void shutOthersOut(Scope scope) {
    var wait = new Cancellation();
    scope.cancellation().onCancel(wait::cancel);
    try {
      scope.lock(
          new TableLock(contended, LockMode.SHARE_ROW_EXCLUSIVE, false, false),
          context.settings().edit(copy -> copy.lockTimeoutMillis = SHUT_OUT_TIMEOUT_MILLIS),
          wait);
    } catch (SqlError error) {
      if (error.state() != SqlState.LOCK_NOT_AVAILABLE
          && error.state() != SqlState.DEADLOCK_DETECTED) {
        throw error;
      }
      // The segments that did grant it must let it go.
      context.transaction().onSegments().rollbackTo(scope.command());
      scope.nextCommand();
    }
    var _ = scope.refresh();
  }
}
