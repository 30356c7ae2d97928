package skein.coordinator.statement;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.coordinator.transaction.Block;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;

/// Transactions for protocols that begin and end them with calls, and name them by handles. Each is
/// its session's transaction block, so a session has one at a time.
public final class NamedTransactions {
  private final Services services;
  private final AtomicLong lastHandle = new AtomicLong();

  NamedTransactions(Services services) {
    this.services = services;
  }

  /// Returns the transaction's handle.
  public String begin(Session session) {
    String handle = newHandle();
    Block block = services.blocks().begin(session, session.settings().defaultModes(), handle);
    if (!handle.equals(block.handle())) {
      throw SqlError.of(
              SqlState.ACTIVE_SQL_TRANSACTION, "there is already a transaction in progress")
          .hint("A session has one transaction at a time.");
    }
    return handle;
  }

  /// Fails unless `handle` names the session's open transaction.
  public void check(Session session, String handle) {
    var _ = named(services.blocks().of(session), handle);
  }

  /// Unlike the statement COMMIT, this fails if the transaction has failed.
  public void commit(Session session, String handle, Cancellation cancellation) {
    try (Activity.Running running = services.activity().begin(session, "COMMIT", cancellation)) {
      services
          .blocks()
          .visit(
              session,
              cancellation,
              open -> {
                Block block = named(open, handle);
                boolean hasFailed = block.hasFailed();
                Controls.commit(
                    new Context(services, running, session.settings(), block.transaction(), block),
                    block,
                    false);
                if (hasFailed) {
                  throw SqlError.of(
                      SqlState.IN_FAILED_SQL_TRANSACTION,
                      "the transaction was rolled back, because a statement in it had failed");
                }
              });
    }
  }

  /// Does nothing if the transaction has ended, as it has after a commit that failed.
  public void rollBack(Session session, String handle, Cancellation cancellation) {
    services
        .blocks()
        .visit(
            session,
            cancellation,
            block -> {
              if (block != null && handle.equals(block.handle())) {
                services.blocks().end(block, null);
              }
            });
  }

  /// Returns the savepoint's handle.
  public String savepoint(Session session, String transaction, Cancellation cancellation) {
    String handle = newHandle();
    services
        .blocks()
        .visit(
            session,
            cancellation,
            open -> {
              Block block = named(open, transaction);
              block.checkUsable();
              block.savepoint(handle);
            });
    return handle;
  }

  public void release(Session session, String savepoint, Cancellation cancellation) {
    services
        .blocks()
        .visit(
            session,
            cancellation,
            block -> {
              required(block).checkUsable();
              required(block).release(savepoint);
            });
  }

  public void rollBackTo(Session session, String savepoint, Cancellation cancellation) {
    services.blocks().visit(session, cancellation, block -> required(block).rollbackTo(savepoint));
  }

  /// No name in SQL can start with a zero byte.
  private String newHandle() {
    return "\0" + lastHandle.incrementAndGet();
  }

  private static Block named(@Nullable Block block, String handle) {
    return required(block != null && handle.equals(block.handle()) ? block : null);
  }

  private static Block required(@Nullable Block block) {
    if (block == null) {
      throw SqlError.of(
          SqlState.NO_ACTIVE_SQL_TRANSACTION,
          "the transaction has ended, or is not this session's");
    }
    return block;
  }
}
