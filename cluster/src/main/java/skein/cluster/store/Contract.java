package skein.cluster.store;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The limits and errors that both stores share, so that what works embedded also works on etcd.
final class Contract {
  private Contract() {}

  static void checkLimits(List<Expect> expected, List<Write> writes) {
    long bytes = writes.stream().mapToLong(Write::sizeBytes).sum();
    if (Math.max(expected.size(), writes.size()) > MetaStore.MAX_OPERATIONS
        || bytes > MetaStore.MAX_WRITE_BYTES) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "one write to the metadata store cannot exceed %d keys or %d bytes",
          MetaStore.MAX_OPERATIONS,
          MetaStore.MAX_WRITE_BYTES);
    }
    checkArgument(
        writes.stream().map(Write::key).distinct().count() == writes.size(),
        "a key is written twice");
  }

  static SqlError compacted() {
    return SqlError.of(SqlState.SNAPSHOT_TOO_OLD, "snapshot too old");
  }

  static SqlError leaseEnded() {
    return SqlError.of(SqlState.CONNECTION_FAILURE, "the lease in the metadata store has ended");
  }
}
