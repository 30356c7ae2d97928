package skein.coordinator.statement;

import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.OpenTransaction;
import skein.core.settings.Isolation;
import skein.core.settings.Settings;

/// A running statement's place: its transaction, and its block if BEGIN started that.
///
/// @param settings the session's when it was the statement's turn
record Context(
    Services services,
    Activity.Running running,
    Settings settings,
    OpenTransaction transaction,
    @Nullable Block block) {

  Session session() {
    return running.session();
  }

  Isolation isolation() {
    return settings.modes().isolation();
  }
}
