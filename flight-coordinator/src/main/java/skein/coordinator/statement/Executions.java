package skein.coordinator.statement;

import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.OpenTransaction;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.engine.pipeline.Cancellation;
import skein.sql.ParsedStatement;
import skein.sql.command.Command;

/// Runs a statement in its session's transaction block, or else in a transaction of its own.
final class Executions {
  private final Services services;

  Executions(Services services) {
    this.services = services;
  }

  /// Does a statement's `work` when it is its turn. If that fails, so does the block.
  ///
  /// @param standsAlone whether to stay out of a block that has a handle
  <T> T inTurn(
      Session session,
      boolean standsAlone,
      Cancellation cancellation,
      Function<@Nullable Block, T> work) {
    session.checkOpen();
    Block open = services.blocks().of(session);
    if (standsAlone && open != null && open.handle() != null) {
      return work.apply(null);
    }
    return services
        .blocks()
        .enter(
            session,
            cancellation,
            block -> {
              try {
                return work.apply(block);

              } catch (RuntimeException | Error failure) {
                // A query whose rows are no longer wanted has not failed.
                boolean isClosed = SqlError.from(failure).state() == SqlState.INVALID_CURSOR_STATE;
                if (block != null && !isClosed && services.blocks().isOpen(block)) {
                  block.fail();
                }
                throw failure;
              }
            });
  }

  void control(Activity.Running running, ParsedStatement statement, Command.Control control) {
    var _ =
        inTurn(
            running.session(),
            false,
            running.cancellation(),
            block -> {
              if (block == null) {
                Controls.outside(services.blocks(), running.session(), control);
              } else {
                if (statement.kind() != ParsedStatement.Kind.TRANSACTION_END) {
                  block.checkUsable();
                }
                Controls.inside(context(running, block), block, control);
              }
              return true;
            });
  }

  /// Returns what `work` does, which is the number of rows written.
  ///
  /// @param restart takes back what `work` has sent, and returns whether it may run again
  long run(
      Activity.Running running,
      boolean standsAlone,
      BooleanSupplier restart,
      ToLongFunction<Context> work) {
    return inTurn(
        running.session(),
        standsAlone,
        running.cancellation(),
        block -> {
          if (block == null) {
            return alone(running, restart, work);
          }
          block.checkUsable();
          return work.applyAsLong(context(running, block));
        });
  }

  private Context context(Activity.Running running, Block block) {
    running.runsIn(block.transaction().name());
    return new Context(services, running, running.session().settings(), block.transaction(), block);
  }

  private long alone(
      Activity.Running running, BooleanSupplier restart, ToLongFunction<Context> work) {
    Session session = running.session();
    Settings settings = session.settings();
    if (settings.openModes() != null) {
      settings = settings.withOpenModes(null);
    }
    while (true) {
      try (var transaction = new OpenTransaction(services.node(), services.dispatcher(), session)) {
        running.runsIn(transaction.name());
        var context = new Context(services, running, settings, transaction, null);
        long rowCount = work.applyAsLong(context);
        try {
          Commits.commit(context);
          return rowCount;
        } catch (SqlError error) {
          if (!Attempts.mayRetry(error, context.isolation()) || !restart.getAsBoolean()) {
            throw error;
          }
        }
      }
    }
  }
}
