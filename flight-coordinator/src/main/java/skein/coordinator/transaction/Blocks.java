package skein.coordinator.transaction;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.cluster.CoordinatorNode;
import skein.coordinator.session.Session;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.TransactionModes;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.Dispatcher;

/// The open transaction blocks of a coordinator, one for each session at most. Any thread may call.
public final class Blocks implements AutoCloseable {
  private final CoordinatorNode node;
  private final Dispatcher dispatcher;
  private final Map<Session, Block> open = new ConcurrentHashMap<>();

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("idle-timer").daemon().factory());

  public Blocks(CoordinatorNode node, Dispatcher dispatcher) {
    this.node = node;
    this.dispatcher = dispatcher;
    timer.setRemoveOnCancelPolicy(true);
    timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /// Gives `statement` the session's block when it is its turn, or null if there is none.
  public <T> T enter(
      Session session, Cancellation cancellation, Function<@Nullable Block, T> statement) {
    for (Block block = open.get(session); block != null; block = open.get(session)) {
      block.turns().enter(cancellation);
      try {
        if (isOpen(block)) {
          return statement.apply(block);
        }
      } finally {
        leave(block);
      }
    }
    return statement.apply(null);
  }

  /// Like [#enter], for an action without a result.
  public void visit(Session session, Cancellation cancellation, Consumer<@Nullable Block> action) {
    var _ =
        enter(
            session,
            cancellation,
            block -> {
              action.accept(block);
              return true;
            });
  }

  /// Only its handle may be read out of turn.
  public @Nullable Block of(Session session) {
    return open.get(session);
  }

  public boolean isOpen(Block block) {
    return block.equals(open.get(block.session()));
  }

  public List<Block> list() {
    return List.copyOf(open.values());
  }

  /// Returns the session's block, which is another if it had one already.
  ///
  /// @param handle the name by which the client's protocol knows the block
  @CanIgnoreReturnValue
  public Block begin(Session session, TransactionModes modes, @Nullable String handle) {
    Block block = open.computeIfAbsent(session, _ -> create(session, modes, handle));
    // The session may have ended, and found no block to roll back.
    if (session.hasEnded()) {
      rollBack(session);
    }
    return block;
  }

  /// Ends a block, with a rollback unless it has committed.
  ///
  /// @param next the modes of a block that is to take its place at once
  public void end(Block block, @Nullable TransactionModes next) {
    Session session = block.session();
    Block successor = null;
    try {
      block.end();
      successor = next == null ? null : create(session, next, block.handle());
    } finally {
      if (successor == null) {
        open.remove(session);
      } else {
        open.put(session, successor);
      }
    }
  }

  private Block create(Session session, TransactionModes modes, @Nullable String handle) {
    var block = new Block(session, new OpenTransaction(node, dispatcher, session), modes, handle);
    watchIdle(block, 0);
    return block;
  }

  /// Ends the block of a session that has ended.
  public void rollBack(Session session) {
    visit(
        session,
        new Cancellation(),
        block -> {
          if (block != null) {
            end(block, null);
          }
        });
  }

  /// Rolls the session's block back, if it has one, and leaves it failed with `reason`.
  public void abandon(Session session, SqlError reason) {
    visit(
        session,
        new Cancellation(),
        block -> {
          if (block != null) {
            block.abandon(reason);
          }
        });
  }

  private void leave(Block block) {
    block.replaceIdleTimer(null);
    boolean isOpen = isOpen(block) && !block.isAbandoned();
    OptionalLong arrivals = block.turns().leave();
    if (isOpen && arrivals.isPresent()) {
      watchIdle(block, arrivals.getAsLong());
    }
  }

  /// Abandons the block unless another statement enters it in time.
  private void watchIdle(Block block, long arrivals) {
    long millis = block.session().settings().idleTimeoutMillis();
    if (millis > 0) {
      // A rollback waits for the segments, which the timer must not.
      Runnable expire =
          () -> Thread.ofVirtual().name("idle-rollback").start(() -> expire(block, arrivals));
      block.replaceIdleTimer(timer.schedule(expire, millis, TimeUnit.MILLISECONDS));
    }
  }

  private void expire(Block block, long arrivals) {
    if (block.turns().enterIfIdleSince(arrivals)) {
      try {
        if (isOpen(block)) {
          block.abandon(
              SqlError.of(
                  SqlState.IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                  "terminating transaction due to idle-in-transaction timeout"));
        }
      } finally {
        leave(block);
      }
    }
  }

  /// Rolls all blocks back. Their statements must have ended.
  @Override
  public void close() {
    timer.shutdownNow();
    open.keySet().forEach(this::rollBack);
  }
}
