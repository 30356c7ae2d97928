package skein.coordinator.statement;

import skein.coordinator.session.Session;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.Blocks;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.TransactionModes;
import skein.sql.command.Command;
import skein.sql.command.Command.Control.Begin;
import skein.sql.command.Command.Control.Commit;
import skein.sql.command.Command.Control.Release;
import skein.sql.command.Command.Control.Rollback;
import skein.sql.command.Command.Control.RollbackTo;
import skein.sql.command.Command.Control.Savepoint;
import skein.sql.command.Command.Control.SetModes;

/// Carries out the statements that start, end and change a transaction block. Where PostgreSQL only
/// warns, as of COMMIT without BEGIN, nothing happens.
final class Controls {
  private Controls() {}

  static void outside(Blocks blocks, Session session, Command.Control control) {
    switch (control) {
      case Begin(var modes) ->
          blocks.begin(session, session.settings().defaultModes().with(modes), null);
      case Commit(boolean chains) when chains -> throw outsideBlock("COMMIT AND CHAIN");
      case Rollback(boolean chains) when chains -> throw outsideBlock("ROLLBACK AND CHAIN");
      case Commit _, Rollback _, SetModes _ -> {}
      case Savepoint _ -> throw outsideBlock("SAVEPOINT");
      case Release _ -> throw outsideBlock("RELEASE SAVEPOINT");
      case RollbackTo _ -> throw outsideBlock("ROLLBACK TO SAVEPOINT");
    }
  }

  static void inside(Context context, Block block, Command.Control control) {
    // A client whose protocol began the block goes on naming it, so SQL cannot leave it without
    // one.
    boolean isNamed = block.handle() != null;
    switch (control) {
      case Begin(var modes) -> block.changeModes(modes);
      case SetModes(var modes) -> block.changeModes(modes);
      case Commit(boolean chains) -> commit(context, block, chains || isNamed);
      case Rollback(boolean chains) -> end(context, block, chains || isNamed);
      case Savepoint(String name) -> block.savepoint(name);
      case Release(String name) -> block.release(name);
      case RollbackTo(String name) -> block.rollbackTo(name);
    }
  }

  /// Ends the block whatever happens. One that has failed is rolled back.
  static void commit(Context context, Block block, boolean chains) {
    TransactionModes modes = block.modes();
    try {
      block.checkNotAbandoned();
      if (!block.hasFailed()) {
        block.commit(() -> Commits.commit(context));
      }
    } catch (RuntimeException | Error failure) {
      end(context, block, chains && block.handle() != null);
      throw failure;
    }
    context.services().blocks().end(block, chains ? modes : null);
  }

  private static void end(Context context, Block block, boolean chains) {
    context.services().blocks().end(block, chains ? block.modes() : null);
  }

  static SqlError outsideBlock(String statement) {
    return SqlError.of(
        SqlState.NO_ACTIVE_SQL_TRANSACTION, "%s can only be used in transaction blocks", statement);
  }
}
