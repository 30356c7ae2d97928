package skein.coordinator.transaction;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Session;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.core.settings.TransactionModes;
import skein.engine.pipeline.Cancellation;

/// A transaction that BEGIN started. Only the statement whose turn it is may call; see
/// [Blocks#enter].
public final class Block {
  /// How long COMMIT waits for results that are still being sent.
  private static final Duration COMMIT_GRACE = Duration.ofSeconds(1);

  private record Savepoint(
      String name, OpenTransaction.Mark mark, Settings current, Settings lasting) {}

  private final Session session;
  private final OpenTransaction transaction;
  private final @Nullable String handle;
  private final Turns turns = new Turns();
  private final AtomicReference<@Nullable Future<?>> idleTimer = new AtomicReference<>();
  private final List<Savepoint> savepoints = new ArrayList<>();

  /// The settings once the block has ended.
  private Settings afterwards;

  /// The settings after a commit: with SET, without SET LOCAL.
  private Settings lasting;

  private volatile boolean hasFailed;

  /// Why all was rolled back without the client asking, if it was.
  private SqlError.@Nullable Report abandoned;

  Block(
      Session session,
      OpenTransaction transaction,
      TransactionModes modes,
      @Nullable String handle) {
    this.session = session;
    this.transaction = transaction;
    this.handle = handle;
    afterwards = session.settings().withOpenModes(null);
    lasting = afterwards;
    session.configure(settings -> settings.withOpenModes(modes));
  }

  public Session session() {
    return session;
  }

  public OpenTransaction transaction() {
    return transaction;
  }

  /// The name by which a client's protocol knows the block, unless SQL started it.
  public @Nullable String handle() {
    return handle;
  }

  public TransactionModes modes() {
    return session.settings().modes();
  }

  Turns turns() {
    return turns;
  }

  void replaceIdleTimer(@Nullable Future<?> next) {
    Future<?> stale = idleTimer.getAndSet(next);
    if (stale != null) {
      stale.cancel(false);
    }
  }

  /// Whether no statement of it runs. Any thread may ask.
  public boolean isIdle() {
    return turns.isIdle();
  }

  /// Any thread may ask.
  public boolean hasFailed() {
    return hasFailed;
  }

  /// Fails if the block takes no statement but one that ends it.
  public void checkUsable() {
    checkNotAbandoned();
    if (hasFailed) {
      throw SqlError.of(
          SqlState.IN_FAILED_SQL_TRANSACTION,
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  boolean isAbandoned() {
    return abandoned != null;
  }

  public void checkNotAbandoned() {
    if (abandoned != null) {
      throw SqlError.of(abandoned);
    }
  }

  /// Runs a query, while later statements take their turns.
  public <T> T aside(int command, Cancellation cancellation, Supplier<T> query) {
    Runnable resume = turns.stepAside(command, cancellation);
    try {
      return query.get();
    } finally {
      resume.run();
    }
  }

  public void configure(UnaryOperator<Settings> change, boolean isLocal) {
    session.configure(change);
    if (!isLocal) {
      lasting = change.apply(lasting);
    }
  }

  public void changeModes(TransactionModes.Change change) {
    TransactionModes old = modes();
    TransactionModes changed = old.with(change);
    if (changed.isolation() != old.isolation()) {
      checkUntouched("SET TRANSACTION ISOLATION LEVEL");
    }
    if (old.isReadOnly() && !changed.isReadOnly()) {
      checkUntouched("SET TRANSACTION READ WRITE");
    }
    session.configure(settings -> settings.withOpenModes(changed));
  }

  private void checkUntouched(String statement) {
    if (transaction.hasRead()) {
      throw SqlError.of(
          SqlState.ACTIVE_SQL_TRANSACTION, "%s must be called before any query", statement);
    }
    if (!savepoints.isEmpty()) {
      throw SqlError.of(
          SqlState.ACTIVE_SQL_TRANSACTION, "%s must not be called in a subtransaction", statement);
    }
  }

  public void savepoint(String name) {
    savepoints.add(new Savepoint(name, transaction.mark(), session.settings(), lasting));
  }

  /// Forgets the latest savepoint of that name, and all after it.
  public void release(String name) {
    savepoints.subList(indexOf(name), savepoints.size()).clear();
  }

  /// Undoes all since the latest savepoint of that name, which stays.
  public void rollbackTo(String name) {
    checkNotAbandoned();
    int index = indexOf(name);
    savepoints.subList(index + 1, savepoints.size()).clear();
    Savepoint savepoint = savepoints.get(index);
    undo(savepoint);
    checkNotAbandoned();
    session.configure(_ -> savepoint.current());
    lasting = savepoint.lasting();
    hasFailed = false;
  }

  private int indexOf(String name) {
    for (int index = savepoints.size() - 1; index >= 0; index--) {
      if (savepoints.get(index).name().equals(name)) {
        return index;
      }
    }
    throw SqlError.of(
        SqlState.INVALID_SAVEPOINT_SPECIFICATION, "savepoint \"%s\" does not exist", name);
  }

  /// Records that a statement failed. What cannot commit any more is undone at once, so that others
  /// need not wait for its locks until the client rolls back.
  public void fail() {
    if (!hasFailed) {
      hasFailed = true;
      if (savepoints.isEmpty()) {
        discard();
      } else {
        undo(savepoints.getLast());
      }
    }
  }

  private void undo(Savepoint savepoint) {
    turns.stopQueries(savepoint.mark().command(), Duration.ZERO);
    try {
      transaction.rollbackTo(savepoint.mark());
    } catch (RuntimeException | Error e) {
      abandon(SqlError.from(e));
    }
  }

  /// Rolls all back. Until the client does so too, its statements fail with `reason`: they must not
  /// be taken for statements that stand alone.
  void abandon(SqlError reason) {
    if (abandoned == null) {
      abandoned = reason.hint("The transaction was rolled back. End it with ROLLBACK.").report();
    }
    hasFailed = true;
    discard();
  }

  /// @param committer commits the transaction
  public void commit(Runnable committer) {
    turns.stopQueries(0, COMMIT_GRACE);
    committer.run();
    afterwards = lasting;
  }

  /// Ends the block, with a rollback unless it has committed.
  void end() {
    discard();
    session.configure(_ -> afterwards);
  }

  private void discard() {
    turns.stopQueries(0, Duration.ZERO);
    savepoints.clear();
    transaction.close();
  }
}
