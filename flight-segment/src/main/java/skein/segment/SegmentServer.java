package skein.segment;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.Cluster;
import skein.cluster.Periodic;
import skein.cluster.SegmentNode;
import skein.cluster.catalog.Jars;
import skein.cluster.catalog.RetainedObjects;
import skein.engine.jar.LoadedJars;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.SegmentClient;
import skein.segment.client.SegmentClients;
import skein.segment.flight.FlightSegmentClients;
import skein.segment.flight.ListenOptions;
import skein.segment.flight.SegmentService;
import skein.segment.flight.Tls;
import skein.segment.lock.DeadlockDetector;
import skein.segment.lock.Locking;
import skein.segment.shard.DataDirectory;
import skein.segment.shard.Janitor;
import skein.segment.shard.Participant;
import skein.segment.shard.Shards;
import skein.segment.shard.Upkeep;
import skein.segment.slice.SliceRunner;
import skein.storage.StorageContext;
import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;
import skein.tiering.ColdStorage;

/// A running segment. It has recovered its shards and settled what was in doubt when it starts.
public final class SegmentServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentServer.class);
  private static final Duration CHORE_PAUSE = Duration.ofSeconds(2);
  private static final Duration COLD_CHORE_PAUSE = Duration.ofSeconds(10);
  private static final String IN_PROCESS = "in process";

  /// What closes each part, the last that was opened first.
  private final Deque<Runnable> closers = new ArrayDeque<>();

  /// Calls can arrive as soon as the shard map names the port, and wait for this.
  private final CompletableFuture<SegmentClient> serving = new CompletableFuture<>();

  private int id;
  private int port;

  private SegmentServer() {}

  /// Starts a segment that serves Flight, and reaches the others that way.
  public static SegmentServer start(Cluster cluster, SegmentOptions options, ListenOptions listen) {
    return launch(cluster, options, listen);
  }

  /// Starts the only segment of a warehouse, for a coordinator in this process. It opens no port.
  public static SegmentServer startInProcess(Cluster cluster, SegmentOptions options) {
    checkArgument(
        cluster.shardMap().segmentCount() == 1, "segments need ports to reach each other");
    return launch(cluster, options, null);
  }

  private static SegmentServer launch(
      Cluster cluster, SegmentOptions options, @Nullable ListenOptions listen) {
    var server = new SegmentServer();
    try {
      server.open(cluster, options, listen);
      return server;
    } catch (RuntimeException e) {
      server.serving.completeExceptionally(e);
      server.close();
      throw e;
    }
  }

  private void open(Cluster cluster, SegmentOptions options, @Nullable ListenOptions listen) {
    Disk disk = Disk.local();
    var directory = DataDirectory.open(options.dataDirectory(), disk, cluster.id());
    closers.push(directory::close);

    String address = IN_PROCESS;
    SegmentClients peers = clients();
    if (listen != null) {
      var service = SegmentService.open(listen, cluster.secret(), serving);
      closers.push(service::close);
      port = service.port();
      address = service.address();
      Tls tls = listen.tls();
      peers = new FlightSegmentClients(cluster, tls == null ? null : tls.trustedCertificates());
      closers.push(peers::close);
    }

    id = SegmentNode.claim(cluster, options.id(), directory.id());
    closers.push(LoadedJars.takeFrom(new Jars(cluster.store())::get));
    var retained = new RetainedObjects(cluster.store());
    var cold = new ColdStorage(cluster.id(), retained::tablespace);
    closers.push(cold::close);
    var storage = new StorageContext(disk, new BlockCache(options.cacheBytes()), cold);
    var shards = Shards.open(directory, cluster.shardMap().shardsOf(id), storage);
    closers.push(shards::close);

    var node = SegmentNode.start(cluster, id, address, shards.highestTimestamp());
    closers.push(node::close);
    var locking = Locking.of(id);
    var participant = new Participant(node, shards, locking.tables());
    participant.settle();
    var janitor = new Janitor(cluster, retained, shards, cold, locking.tables());
    closers.push(cluster.sequences()::releaseAll);
    repeat("skein-sequences", CHORE_PAUSE, cluster.sequences()::releaseIdle);
    repeat("skein-settle", CHORE_PAUSE, participant::settle);
    repeat("skein-drop-tables", CHORE_PAUSE, janitor::dropTables);
    repeat("skein-delete-cold", COLD_CHORE_PAUSE, janitor::deleteColdObjects);

    var upkeep = new Upkeep(node, shards, participant, janitor, cold);
    var stopping = new Cancellation();
    repeat("skein-vacuum-cold", COLD_CHORE_PAUSE, () -> upkeep.vacuumCold(stopping));
    closers.push(() -> stopping.cancel(LocalSegment.shuttingDown(id)));
    var runner = new SliceRunner(id, peers, cluster.sequences(), options.queryMemory());
    var segment = new LocalSegment(node, shards, participant, upkeep, runner, locking);
    closers.push(segment::close);
    serving.complete(segment);
    repeat(
        "skein-deadlocks",
        DeadlockDetector.PAUSE,
        new DeadlockDetector(id, locking.waits(), cluster, peers)::check);
  }

  private void repeat(String name, Duration pause, Runnable chore) {
    closers.push(new Periodic(name, pause, chore)::close);
  }

  public int id() {
    return id;
  }

  /// 0 for a segment without a port.
  public int port() {
    return port;
  }

  /// The way for a coordinator in this process to reach this segment, if it is the only one.
  public SegmentClients clients() {
    return _ -> serving.join();
  }

  /// Cancels running queries, and leaves prepared transactions for the next start.
  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      try {
        closers.pop().run();
      } catch (RuntimeException e) {
        LOG.warn("segment {} did not stop cleanly", id, e);
      }
    }
  }
}
