package skein.coordinator.transaction;

import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.coordinator.session.Session;

/// What a statement reads.
///
/// @param snapshot with the session's temporary relations and its transaction's definitions
/// @param isOwned false if the transaction keeps the snapshot for later statements
public record Reading(Snapshot snapshot, boolean isOwned) implements AutoCloseable {
  /// The present, outside any transaction.
  public static Reading committed(CoordinatorNode node, Session session) {
    Snapshot snapshot = node.snapshot();
    return new Reading(snapshot.withCatalog(session.view(snapshot.catalog())), true);
  }

  @Override
  public void close() {
    if (isOwned) {
      snapshot.close();
    }
  }
}
