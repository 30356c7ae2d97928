package skein.cluster;

import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Write;
import skein.core.error.SqlError;

/// Keeps a process in the cluster: renews its lease, and joins again if the lease was lost.
final class Membership implements AutoCloseable {
  /// How long a process may be silent before the others take it for dead.
  static final Duration SILENCE = Duration.ofSeconds(10);

  private static final Duration HEARTBEAT = Duration.ofSeconds(2);
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

  private final MetaStore store;
  private final Node node;
  private final LongConsumer onJoin;
  private final Periodic heartbeat;
  private volatile long lease;
  private volatile long abandonedLease = Write.NO_LEASE;

  /// @param onJoin puts the process's other keys under each new lease
  Membership(MetaStore store, Node node, LongConsumer onJoin) {
    this.store = store;
    this.node = node;
    this.onJoin = onJoin;
    join();
    heartbeat = new Periodic("skein-heartbeat", HEARTBEAT, this::beat);
  }

  private void join() {
    long granted = store.grantLease(SILENCE);
    store.write(List.of(Write.putJson(Keys.node(node), node).under(granted)));
    onJoin.accept(granted);
    lease = granted;
  }

  synchronized void beat() {
    if (lease == abandonedLease) {
      store.revoke(lease);
    } else if (store.renew(lease)) {
      return;
    }
    LOG.warn("{} lost its lease, and joins the cluster again", node.name());
    join();
  }

  /// Renews `lost` no more, so that the others settle what this process began under it.
  void abandon(long lost) {
    abandonedLease = lost;
  }

  @Override
  public void close() {
    heartbeat.close();
    try {
      store.revoke(lease);
    } catch (SqlError e) {
      LOG.debug("the lease of {} is left to expire", node.name(), e);
    }
  }
}
