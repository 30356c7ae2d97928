package skein.cluster.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// A linearizable key-value store in which each write gets the next revision. Any thread may call.
/// A store that cannot be reached fails with 08006, and a write that failed so may yet take effect.
public interface MetaStore extends AutoCloseable {
  /// The most queries, expectations or writes in one call: etcd's default limit.
  int MAX_OPERATIONS = 128;

  /// The most that the keys and values of one write may take; etcd refuses 1.5 MiB.
  int MAX_WRITE_BYTES = 1_400_000;

  /// Answers all queries as of the latest revision.
  Reading read(List<Query> queries);

  /// Answers all queries as of a past revision. Fails with 72000 if that was compacted away.
  Reading readAt(long revision, List<Query> queries);

  /// Durably applies all `writes`, which name different keys, if all `expected` hold.
  ///
  /// @return the revision that shows the writes, or nothing if an expectation failed
  OptionalLong write(List<Expect> expected, List<Write> writes);

  /// Starts a lease. The keys that are put under it are deleted when it is revoked or when its
  /// holder is gone, which a remote store assumes after `silence` without a [#renew].
  long grantLease(Duration silence);

  /// Returns false if the lease has ended.
  boolean renew(long lease);

  /// Does nothing if the lease has ended.
  void revoke(long lease);

  /// Forgets the history before `revision`, which itself stays readable.
  void compact(long revision);

  @Override
  void close();

  default @Nullable Entry get(String key) {
    return read(List.of(Query.key(key))).single(0);
  }

  /// Applies `writes` whatever the store holds, and returns their revision.
  @CanIgnoreReturnValue
  default long write(List<Write> writes) {
    return write(List.of(), writes).orElseThrow();
  }
}
