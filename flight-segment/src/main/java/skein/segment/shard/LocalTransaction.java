package skein.segment.shard;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Fanout;
import skein.storage.ShardStore;
import skein.storage.ShardWriter;

/// What one transaction has written in this segment. Any thread may call.
final class LocalTransaction {
  private final String name;
  private final boolean recovered;
  private final Set<ShardStore> stores = new LinkedHashSet<>();
  private final Set<Long> tableIds = ConcurrentHashMap.newKeySet();
  private boolean writable;

  /// @param recovered whether it was prepared before this segment started
  LocalTransaction(String name, boolean recovered) {
    this.name = name;
    this.recovered = recovered;
    this.writable = !recovered;
  }

  boolean isRecovered() {
    return recovered;
  }

  synchronized boolean mayBePrepared() {
    return !writable;
  }

  synchronized void recoverIn(ShardStore store) {
    stores.add(store);
  }

  synchronized ShardWriter writer(ShardStore store, MemoryAccount memory) {
    if (!writable) {
      throw ended();
    }
    if (stores.add(store)) {
      store.begin(name);
    }
    return store.writer(name, memory);
  }

  void wrote(Table leaf) {
    tableIds.add(leaf.id());
  }

  Set<Long> tableIds() {
    return Set.copyOf(tableIds);
  }

  void prepare() {
    inEachStore(store -> store.prepare(name));
  }

  void commit(long timestamp) {
    inEachStore(store -> store.commit(name, timestamp));
  }

  void abort() {
    inEachStore(store -> store.abort(name));
  }

  /// Side by side, since each store syncs its own log.
  private synchronized void inEachStore(Consumer<ShardStore> step) {
    writable = false;
    Fanout.forEach(List.copyOf(stores), new Cancellation(), step);
  }

  static SqlError ended() {
    return SqlError.of(
            SqlState.SERIALIZATION_FAILURE,
            "a segment has rolled the transaction back, because it restarted or lost touch with"
                + " the coordinator")
        .hint("Nothing was written. Run the statement again.");
  }
}
