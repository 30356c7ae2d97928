package skein.segment.dispatch;

import java.util.List;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.segment.client.LockRequest;

/// Asks for a lock on some tables and all their partitions, in the order given.
///
/// @param nowait whether to fail with 55P03 rather than wait
/// @param redefines whether the transaction goes on to change the tables' definitions; once it has
///   committed, a plan from an older snapshot that writes to them gets a write conflict
public record TableLock(List<Table> tables, LockMode mode, boolean nowait, boolean redefines) {
  List<LockRequest> requests(Catalog catalog) {
    var purpose = redefines ? LockRequest.Purpose.REDEFINE : LockRequest.Purpose.EXCLUDE;
    return tables.stream()
        .map(table -> LockRequest.of(table, catalog::relation, mode, purpose))
        .toList();
  }
}
