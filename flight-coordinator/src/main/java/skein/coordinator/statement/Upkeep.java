package skein.coordinator.statement;

import java.util.List;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.sql.command.Command;

/// Has the segments reorganize what they store. No query can tell, so a rollback undoes none of it.
final class Upkeep {
  private Upkeep() {}

  static void analyze(Scope scope, List<Table> leaves) {
    scope.dispatcher().analyze(scope.snapshot(), leaves);
  }

  static void vacuum(Scope scope, Command.Vacuum vacuum) {
    scope.checkOutsideBlock("VACUUM");
    throw SqlError.unsupported("VACUUM");
  }

  static void cluster(Scope scope, Command.Cluster cluster) {
    scope.checkWritable("CLUSTER");
    throw SqlError.unsupported("CLUSTER");
  }

  static void checkpoint(Scope scope) {
    scope.cancellation().check();
    throw SqlError.unsupported("CHECKPOINT");
  }

  static void buildIndexes(Scope scope, List<Table> leaves) {
    scope.cancellation().check();
    throw SqlError.unsupported("indexing stored rows");
  }
}
