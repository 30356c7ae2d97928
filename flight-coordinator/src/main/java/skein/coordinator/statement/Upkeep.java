package skein.coordinator.statement;

import java.util.List;
import skein.core.catalog.Table;
import skein.sql.command.Command;

/// Has the segments reorganize what they store. No query can tell, so a rollback undoes none of it.
final class Upkeep {
  private Upkeep() {}

  static void analyze(Scope scope, List<Table> leaves) {
    scope.dispatcher().analyze(scope.snapshot(), leaves);
  }

  static void vacuum(Scope scope, Command.Vacuum vacuum) {
    scope.checkOutsideBlock("VACUUM");
    scope
        .dispatcher()
        .vacuum(scope.snapshot(), vacuum.leaves(), vacuum.isFull(), scope.cancellation());
    if (vacuum.analyzes()) {
      analyze(scope, vacuum.leaves());
    }
  }

  static void cluster(Scope scope, Command.Cluster cluster) {
    scope.checkWritable("CLUSTER");
    scope
        .dispatcher()
        .cluster(scope.snapshot(), cluster.leaves(), cluster.key(), scope.cancellation());
  }

  static void checkpoint(Scope scope) {
    scope.dispatcher().checkpoint(scope.snapshot(), scope.cancellation());
  }

  static void buildIndexes(Scope scope, List<Table> leaves) {
    scope
        .context()
        .transaction()
        .onSegments()
        .buildIndexes(leaves, scope.command(), scope.snapshot(), scope.cancellation());
  }
}
