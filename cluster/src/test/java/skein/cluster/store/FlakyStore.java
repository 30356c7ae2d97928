package skein.cluster.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A real store behind a network that loses the next commit, or its reply, as a test tells it to.
public final class FlakyStore implements MetaStore {
  public enum Fault {
    LOSE_REQUEST,
    LOSE_REPLY,
    /// The request arrives only when [#deliverDelayed] is called.
    DELAY_REQUEST
  }

  private final MetaStore store;
  private final AtomicReference<Fault> fault = new AtomicReference<>();
  private volatile Runnable afterFault;
  private volatile Supplier<OptionalLong> delayed;
  private volatile long lastLease;

  public FlakyStore(MetaStore store) {
    this.store = store;
  }

  public void onNextCommit(Fault next, Runnable then) {
    afterFault = then;
    fault.set(next);
  }

  public OptionalLong deliverDelayed() {
    return delayed.get();
  }

  /// Does what a long silence does to the process that uses this store.
  public void expireLease() {
    store.revoke(lastLease);
  }

  @Override
  public OptionalLong write(List<Expect> expected, List<Write> writes) {
    boolean isCommit = writes.stream().anyMatch(write -> write.key().endsWith("/last-commit"));
    Fault now = isCommit ? fault.getAndSet(null) : null;
    if (now == null) {
      return store.write(expected, writes);
    }
    delayed = () -> store.write(expected, writes);
    if (now == Fault.LOSE_REPLY) {
      assertThat(deliverDelayed()).isPresent();
    }
    afterFault.run();
    throw SqlError.of(SqlState.CONNECTION_FAILURE, "no reply");
  }

  @Override
  public Reading read(List<Query> queries) {
    return store.read(queries);
  }

  @Override
  public Reading readAt(long revision, List<Query> queries) {
    return store.readAt(revision, queries);
  }

  @Override
  public long grantLease(Duration silence) {
    lastLease = store.grantLease(silence);
    return lastLease;
  }

  @Override
  public boolean renew(long lease) {
    return store.renew(lease);
  }

  @Override
  public void revoke(long lease) {
    store.revoke(lease);
  }

  @Override
  public void compact(long revision) {
    store.compact(revision);
  }

  @Override
  public void close() {
    store.close();
  }
}
