package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import skein.cluster.Cluster;
import skein.cluster.CoordinatorNode;
import skein.cluster.ShardMap;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.cluster.store.Eventually;
import skein.cluster.store.FlakyStore;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;
import skein.cluster.store.TestEtcd;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.plan.QueryPlan;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.SequenceValues;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.segment.client.LockInfo;
import skein.segment.client.Request;
import skein.segment.client.SegmentClient;
import skein.segment.client.SegmentClients;
import skein.segment.client.ShardTable;
import skein.segment.dispatch.Dispatcher;
import skein.segment.dispatch.Execution;
import skein.segment.dispatch.Transaction;
import skein.segment.flight.FlightSegmentClients;
import skein.segment.flight.ListenOptions;
import skein.segment.flight.Tls;
import skein.segment.motion.MotionChannel;
import skein.segment.motion.MotionId;

/// Real segments and a coordinator's dispatcher, all in this process: one segment that is called
/// directly on an embedded store, or three that are reached over Flight on etcd.
final class Warehouse implements AutoCloseable {
  enum Kind {
    EMBEDDED,
    FLIGHT
  }

  /// Stands between the coordinator and a segment.
  interface Interceptor {
    void before(int segment, Request<?> request);
  }

  final Cluster cluster;
  final FlakyStore coordinatorStore;
  final CoordinatorNode node;
  final MemoryBudget memory = new MemoryBudget(256 << 20);
  final SegmentClients clients;
  final Dispatcher dispatcher;
  volatile Interceptor interceptor = (_, _) -> {};
  Settings settings = Settings.DEFAULT;
  BatchSource supplied;

  private final Path directory;
  private final Kind kind;
  private final Tls tls;
  private final TestEtcd etcd;
  private final MetaStore store;
  private final SegmentServer[] servers;

  Warehouse(Kind kind, Path directory) {
    this(kind, directory, null);
  }

  Warehouse(Kind kind, Path directory, Tls tls) {
    this.kind = kind;
    this.directory = directory;
    this.tls = tls;
    boolean embedded = kind == Kind.EMBEDDED;
    etcd = embedded ? null : new TestEtcd(directory.resolve("etcd"));
    store = embedded ? SqliteMetaStore.open(directory.resolve("meta.db")) : etcd.connect();
    cluster = embedded ? Cluster.create(store, 1, 1) : Cluster.create(store, 3, 6);
    servers = new SegmentServer[cluster.shardMap().segmentCount()];
    IntStream.range(0, servers.length).forEach(this::start);
    coordinatorStore = new FlakyStore(store);
    node = CoordinatorNode.join(Cluster.open(coordinatorStore), "coordinator", "here");
    clients =
        embedded
            ? segment -> servers[0].clients().of(segment)
            : new FlightSegmentClients(cluster, tls == null ? null : tls.trustedCertificates());
    dispatcher = new Dispatcher(node, Intercepted::new, memory);
  }

  int segmentCount() {
    return servers.length;
  }

  int port(int segment) {
    return servers[segment].port();
  }

  URI etcdEndpoint() {
    return etcd.options().endpoints().getFirst();
  }

  SegmentOptions options(int segment) {
    return new SegmentOptions(segment, directory.resolve("segment-" + segment), 16 << 20, memory);
  }

  /// Starts a segment, on the port that it had before.
  void start(int segment) {
    var listen = ListenOptions.loopback(servers[segment] == null ? 0 : port(segment)).listen();
    servers[segment] =
        kind == Kind.EMBEDDED
            ? SegmentServer.startInProcess(cluster, options(segment))
            : SegmentServer.start(cluster, options(segment), new ListenOptions(listen, null, tls));
  }

  void stop(int segment) {
    servers[segment].close();
  }

  /// A table of one bigint that is not null, which is in the catalog only if it is [#define]d.
  Table newTable(Distribution distribution, Table.Partitioning partitioning, Table.Parent parent) {
    long id = node.newId();
    return new Table(
        id,
        new QualifiedName("public", "t" + id),
        List.of(new Column(0, "k", SqlType.BIGINT, true, null)),
        distribution,
        partitioning,
        parent,
        List.of(),
        Compression.LOW,
        null);
  }

  Table createTable(Distribution distribution) {
    Table table = newTable(distribution, null, null);
    define(CatalogEdit.NONE.putting(List.of(), List.of(table), List.of()));
    return table;
  }

  Table createTable() {
    return createTable(new Distribution.Hashed(List.of(0)));
  }

  void define(CatalogEdit edit) {
    try (Transaction transaction = dispatcher.begin()) {
      transaction.commit(_ -> edit);
    }
  }

  Execution execution(QueryPlan plan, Snapshot snapshot, Cancellation cancellation) {
    return new Execution(
        plan,
        snapshot,
        settings,
        0,
        false,
        cancellation,
        _ -> supplied,
        new AtomicReference<>(SequenceValues.NONE));
  }

  /// Inserts the numbers from `first` to `last`, without committing.
  void insert(Transaction transaction, Snapshot snapshot, Table table, long first, long last) {
    QueryPlan plan = Plans.insert(Plans.series(first, last), table, List.of(table));
    transaction.run(
        execution(plan, snapshot, new Cancellation()), transaction.nextCommand(), () -> _ -> true);
  }

  void insert(Table table, long first, long last) {
    write(Plans.insert(Plans.series(first, last), table, List.of(table)));
  }

  void write(QueryPlan plan) {
    try (Snapshot snapshot = node.snapshot();
        Transaction transaction = dispatcher.begin()) {
      transaction.run(
          execution(plan, snapshot, new Cancellation()),
          transaction.nextCommand(),
          () -> _ -> true);
      transaction.commit();
    }
  }

  void run(QueryPlan plan, Cancellation cancellation, BatchSink.Writer result) {
    try (Snapshot snapshot = node.snapshot()) {
      dispatcher.run(execution(plan, snapshot, cancellation), () -> result);
    }
  }

  List<List<Datum>> rows(QueryPlan plan) {
    try (Snapshot snapshot = node.snapshot()) {
      return rows(plan, snapshot);
    }
  }

  List<List<Datum>> rows(QueryPlan plan, Snapshot snapshot) {
    List<List<Datum>> rows = Collections.synchronizedList(new ArrayList<>());
    BatchSink.Writer collect =
        batch -> {
          Batch kept = batch.copy();
          IntStream.range(0, kept.rowCount()).forEach(row -> rows.add(kept.row(row)));
          return true;
        };
    dispatcher.run(execution(plan, snapshot, new Cancellation()), () -> collect);
    return rows;
  }

  /// The sorted values of the leaves, in all segments together.
  List<Long> keys(Table... leaves) {
    return rows(Plans.everywhere(Plans.scan(leaves))).stream()
        .map(row -> row.getFirst().asLong())
        .sorted()
        .toList();
  }

  List<ShardTable> stored(Table table) {
    try (Snapshot snapshot = node.snapshot()) {
      return dispatcher.tables(snapshot).stream()
          .filter(held -> held.table().tableId() == table.id())
          .toList();
    }
  }

  List<LockInfo> locks() {
    try (Snapshot snapshot = node.snapshot()) {
      return dispatcher.locks(snapshot);
    }
  }

  void collect() {
    try (Snapshot snapshot = node.snapshot()) {
      dispatcher.collect(snapshot);
    }
  }

  void assertMemoryIsFreed() {
    Eventually.holds(() -> assertThat(memory.usedBytes()).isZero());
  }

  static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  @Override
  public void close() {
    dispatcher.close();
    clients.close();
    node.close();
    Stream.of(servers).forEach(SegmentServer::close);
    store.close();
    if (etcd != null) {
      etcd.close();
    }
  }

  private final class Intercepted implements SegmentClient {
    private final int id;
    private final SegmentClient client;

    Intercepted(ShardMap.Segment segment) {
      id = segment.id();
      client = clients.of(segment);
    }

    @Override
    public <R extends Record> R call(Request<R> request, Cancellation cancellation) {
      interceptor.before(id, request);
      return client.call(request, cancellation);
    }

    @Override
    public void subscribe(MotionId motion, List<SqlType> types, MotionChannel receiver) {
      client.subscribe(motion, types, receiver);
    }

    @Override
    public MotionChannel publish(MotionId motion, List<SqlType> types) {
      return client.publish(motion, types);
    }
  }
}
