package skein.cluster;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogEdit;
import skein.cluster.catalog.CatalogLog;
import skein.cluster.catalog.Jars;
import skein.cluster.catalog.StatisticsCache;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.cluster.store.Write;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;

/// A coordinator's place in the cluster. Any thread may call.
public final class CoordinatorNode implements AutoCloseable {
  private static final Duration TIDY_PAUSE = Duration.ofSeconds(2);
  private static final int IDS_PER_RESERVATION = 64;

  private final Cluster cluster;
  private final MetaStore store;
  private final CatalogLog catalogLog;
  private final StatisticsCache statistics;
  private final Snapshots snapshots;
  private final AtomicReference<@Nullable Owner> owner = new AtomicReference<>();
  private final Set<String> committing = ConcurrentHashMap.newKeySet();
  private final Queue<String> finished = new ConcurrentLinkedQueue<>();
  private final Set<Long> maybeUncommitted = ConcurrentHashMap.newKeySet();
  private final Jars jars;
  private final Queue<String> endedHolds = new ConcurrentLinkedQueue<>();
  private final Object idLock = new Object();
  private final Membership membership;
  private final Periodic tidier;
  private long nextId;
  private long reservedIdsEnd;
  private long tidiedFloor;

  private CoordinatorNode(Cluster cluster, String name, String address) {
    this.cluster = cluster;
    store = cluster.store();
    catalogLog = new CatalogLog(store);
    jars = new Jars(store);
    statistics = new StatisticsCache(store);
    snapshots = new Snapshots(store, statistics);
    membership =
        new Membership(
            store,
            Node.thisProcess(Node.Role.COORDINATOR, -1, name, address),
            lease -> owner.set(new Owner(store, lease, snapshots.floor(), finished)));
    tidier = new Periodic("skein-tidy", TIDY_PAUSE, this::tidy);
  }

  public static CoordinatorNode join(Cluster cluster, String name, String address) {
    return new CoordinatorNode(cluster, name, address);
  }

  public Cluster cluster() {
    return cluster;
  }

  /// Sees every commit that any coordinator acknowledged before this call.
  public Snapshot snapshot() {
    return snapshots.take();
  }

  /// An id that no relation of this warehouse has had.
  public long newId() {
    synchronized (idLock) {
      if (nextId == reservedIdsEnd) {
        reservedIdsEnd =
            cluster.update(Keys.NEXT_ID, Long.class, next -> next + IDS_PER_RESERVATION);
        nextId = reservedIdsEnd - IDS_PER_RESERVATION;
      }
      return nextId++;
    }
  }

  /// Replaces the statistics of some tables. Those that `snapshot` lacks are left out.
  public void saveStatistics(Snapshot snapshot, Map<Long, TableStatistics> byTable) {
    var known = new HashMap<>(byTable);
    known.keySet().removeIf(tableId -> snapshot.catalog().relation(tableId) == null);
    statistics.save(known);
  }

  /// A name that no transaction has had, which also tells who owns it.
  public String newTransaction() {
    if (owner().isLost()) {
      membership.abandon(owner().lease());
      membership.beat();
    }
    return owner().newTransaction();
  }

  /// Fails with 40001 if the lease has ended under which the transaction began. The segments then
  /// roll it back.
  public void checkAlive(String transaction) {
    checkOwns(owner(), transaction);
  }

  private static void checkOwns(Owner current, String transaction) {
    if (!current.owns(transaction)) {
      throw Owner.leaseLost();
    }
  }

  /// Commits a transaction and returns its timestamp, or nothing if it changed nothing. After 08007
  /// the segments settle it by themselves and must be told nothing; after any other failure it is
  /// to be aborted.
  ///
  /// @param editor makes the catalog's edit from the latest catalog, again whenever that moves
  public OptionalLong commit(Prepared prepared, Function<Catalog, CatalogEdit> editor) {
    Owner committer = owner();
    committing.add(prepared.transaction());
    try {
      for (ClusterView view = snapshots.cached(); ; view = snapshots.fresh()) {
        CatalogEdit edit = editor.apply(view.catalog());
        if (edit.isEmpty() && prepared.written().isEmpty()) {
          return OptionalLong.empty();
        }
        OptionalLong timestamp = tryCommit(committer, prepared, view, edit);
        if (timestamp.isPresent()) {
          return timestamp;
        }
      }
    } finally {
      committing.remove(prepared.transaction());
      if (committer.isLost()) {
        membership.abandon(committer.lease());
      }
    }
  }

  private OptionalLong tryCommit(
      Owner committer, Prepared prepared, ClusterView view, CatalogEdit edit) {
    checkOwns(committer, prepared.transaction());
    prepared.validate(view);
    List<Expect> reads = Stamps.unchanged(store, prepared.read());
    var writes = new ArrayList<Write>();
    if (!prepared.epochs().isEmpty()) {
      var record = new CommitRecord(prepared.epochs().keySet().stream().sorted().toList());
      writes.add(Write.putJson(Keys.COMMITS + prepared.transaction(), record));
    }
    if (!edit.isEmpty()) {
      writes.addAll(catalogLog.stage(prepared.transaction(), view.catalog().version() + 1, edit));
    }
    Set<String> stamps = Stamps.written(prepared.stamped());
    return committer.commit(new CommitGroup.Commit(view, writes, stamps, reads, !edit.isEmpty()));
  }

  /// Lets a commit record go, now that every segment it names has logged the outcome.
  public void forget(String transaction) {
    finished.add(transaction);
  }

  /// Lets go of what is kept for those of an ended transaction's own relations that it did not
  /// commit.
  public void discardUncommitted(Set<Long> relationIds) {
    maybeUncommitted.addAll(relationIds);
  }

  /// Stores a jar for a function that `transaction` defines. It is to run the result when it has
  /// ended.
  public Runnable holdJar(String digest, byte[] jar, String transaction) {
    String hold = jars.put(digest, jar, transaction, owner().lease());
    return () -> endedHolds.add(hold);
  }

  /// Raises this coordinator's floor and removes from the store what nobody needs any more. It also
  /// runs by itself every few seconds.
  public synchronized void tidy() {
    owner().deleteFinished();
    deleteUncommitted();
    cluster.sequences().releaseIdle();
    raiseFloor();
    long floor = cluster.floor();
    if (floor > tidiedFloor) {
      catalogLog.fold(floor);
      store.compact(floor);
      tidiedFloor = floor;
      jars.sweep();
    }
    releaseJars();
    catalogLog.discardAbandoned(this::hasEnded);
  }

  private void releaseJars() {
    for (String hold = endedHolds.peek(); hold != null; hold = endedHolds.peek()) {
      store.write(List.of(Write.delete(hold)));
      jars.sweep();
      endedHolds.remove();
    }
  }

  private void deleteUncommitted() {
    List<Long> ids = List.copyOf(maybeUncommitted);
    if (!ids.isEmpty()) {
      Catalog catalog = snapshots.fresh().catalog();
      List<Write> deletes =
          ids.stream()
              .filter(id -> catalog.relation(id) == null)
              .flatMap(id -> CatalogLog.keysKeptFor(id).stream())
              .map(Write::delete)
              .toList();
      Write.inGroups(deletes).forEach(store::write);
      ids.forEach(maybeUncommitted::remove);
    }
  }

  private void raiseFloor() {
    Reading last =
        store.read(List.of(Query.key(Keys.LAST_COMMIT), Query.key(StatisticsCache.VERSION_KEY)));
    long lastChange = Math.max(Entry.revisionOf(last.single(0)), Entry.revisionOf(last.single(1)));
    Owner current = owner();
    if (current.floor() < lastChange) {
      var _ = snapshots.fresh();
      long floor = snapshots.floor();
      if (floor > current.floor()) {
        current.publishFloor(floor);
      }
    }
  }

  private boolean hasEnded(String transaction) {
    Owner current = owner();
    return current.owns(transaction)
        ? !committing.contains(transaction) && !current.isLost()
        : store.get(Keys.OWNERS + Keys.ownerOf(transaction)) == null;
  }

  private Owner owner() {
    return requireNonNull(owner.get());
  }

  @Override
  public void close() {
    tidier.close();
    cluster.sequences().releaseAll();
    membership.close();
  }
}
