package skein.coordinator.flight;

import skein.coordinator.session.Session;
import skein.coordinator.statement.Statements;

/// Ends sessions, or only their transactions, when their clients leave.
final class Sessions {

  private final Statements statements;
  private final Handles handles;
  private final HeldResults results;

  Sessions(Statements statements, Handles handles, HeldResults results) {
    this.statements = statements;
    this.handles = handles;
    this.results = results;
  }

  void end(Session session) {
    handles.closeAll(session);
    results.closeAll(session);
    statements.end(session);
  }

  /// A session with temporary relations ends with its connection, as in PostgreSQL. It must not go
  /// on without them: their names might then mean permanent tables.
  void disconnected(Session session, boolean isDozing) {
    if (session.temporarySchema() != null && !isDozing) {
      end(session);
    } else {
      statements.disconnected(session);
    }
  }
}
