package skein.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.cluster.SegmentNode.Outcome;
import skein.cluster.catalog.CatalogEdit;
import skein.cluster.catalog.CatalogLog;
import skein.cluster.catalog.Jars;
import skein.cluster.catalog.RetainedObjects;
import skein.cluster.store.Entry;
import skein.cluster.store.FlakyStore;
import skein.cluster.store.FlakyStore.Fault;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Write;
import skein.core.catalog.Catalog;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.catalog.Tablespace;
import skein.core.catalog.View;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Snapshots, commits and cleanup with two coordinators and two segments, on either store.
abstract class ClusterContract {
  private MetaStore store;
  private FlakyStore network;
  private Cluster cluster;
  private CoordinatorNode node;
  private CoordinatorNode peer;
  private final List<SegmentNode> segments = new ArrayList<>();

  abstract MetaStore openEmpty();

  @BeforeEach
  void start() {
    store = openEmpty();
    cluster = Cluster.create(store, 2, 4);
    for (int id = 0; id < 2; id++) {
      assertThat(SegmentNode.claim(cluster, null, "directory-" + id)).isEqualTo(id);
      segments.add(SegmentNode.start(cluster, id, "address-" + id, 0));
    }
    network = new FlakyStore(store);
    node = CoordinatorNode.join(Cluster.open(network), "first", "here");
    peer = CoordinatorNode.join(cluster, "second", "there");
  }

  @AfterEach
  void stop() {
    node.close();
    peer.close();
    segments.forEach(SegmentNode::close);
    store.close();
  }

  private static Table table(long id, Table.Partitioning partitioning, Table.Parent parent) {
    List<Column> columns =
        IntStream.range(0, 8)
            .mapToObj(column -> new Column(column, "c" + column, SqlType.BIGINT, false, null))
            .toList();
    return new Table(
        id,
        new QualifiedName("public", "t" + id),
        columns,
        new Distribution.Hashed(List.of(0)),
        partitioning,
        parent,
        List.of(),
        Compression.LOW,
        null);
  }

  private static Table table(long id) {
    return table(id, null, null);
  }

  private static Table parent(long id) {
    return table(id, new Table.Partitioning(Table.Strategy.RANGE, 0), null);
  }

  private static Table partition(long id, long parentId) {
    var bound = new PartitionBound.Range(Datum.of(id), Datum.of(id + 1));
    return table(id, null, new Table.Parent(parentId, bound));
  }

  private static CatalogEdit putting(List<? extends CatalogEntry> relations) {
    return CatalogEdit.NONE.putting(List.of(), relations, List.of());
  }

  private static CatalogEdit dropping(List<? extends CatalogEntry> relations) {
    return CatalogEdit.NONE.dropping(List.of(), relations, List.of());
  }

  private static void define(CoordinatorNode by, Function<Catalog, CatalogEdit> editor) {
    by.commit(new Prepared(by.newTransaction(), Map.of(), Map.of(), Set.of(), Map.of()), editor);
  }

  private static Catalog catalogOf(CoordinatorNode coordinator) {
    try (Snapshot snapshot = coordinator.snapshot()) {
      return snapshot.catalog();
    }
  }

  private Prepared prepared(Snapshot snapshot) {
    return prepared(snapshot, 1);
  }

  private Prepared prepared(Snapshot snapshot, long tableId) {
    return prepared(snapshot, Set.of(0, 1), tableId, Set.of());
  }

  /// Has written one table, after reading some others serializably.
  private Prepared prepared(Snapshot snapshot, Set<Integer> in, long tableId, Set<Long> read) {
    return new Prepared(
        node.newTransaction(),
        Maps.toMap(in, _ -> snapshot.shardMap()),
        Map.of(tableId, snapshot.catalog()),
        Set.of(tableId),
        Maps.toMap(read, _ -> snapshot.timestamp()));
  }

  private long commit(Prepared prepared) {
    return node.commit(prepared, _ -> CatalogEdit.NONE).orElseThrow();
  }

  private void tidyBoth() {
    node.tidy();
    peer.tidy();
    node.tidy();
  }

  private List<String> keys(String prefix) {
    return store.read(List.of(Query.keys("/skein/" + prefix))).all(0).stream()
        .map(Entry::key)
        .toList();
  }

  @Test
  void aPeerSeesAnEditAtOnceAndOpenSnapshotsDoNot() {
    var tablespace = new Tablespace("cold", "file:///cold", Map.of("secret_key", "s"));
    try (Snapshot before = peer.snapshot()) {
      define(
          node,
          _ -> CatalogEdit.NONE.putting(List.of("a/b"), List.of(table(1)), List.of(tablespace)));

      assertThat(before.catalog().relations()).isEmpty();
      Catalog after = catalogOf(peer);
      assertThat(after.version()).isEqualTo(before.catalog().version() + 1);
      assertThat(after.schemas()).containsExactly("a/b", "public");
      assertThat(after.relations()).containsExactly(table(1));
      assertThat(after.tablespaces()).containsExactly(tablespace);
      assertThat(catalogOf(peer)).isSameAs(after);
    }
  }

  @Test
  void thousandsOfPartitionsAreCreatedAndDroppedAtOnce() {
    var family = new ArrayList<>(List.of(parent(1)));
    LongStream.range(2, 3002).forEach(id -> family.add(partition(id, 1)));

    define(node, _ -> putting(family));
    assertThat(keys("catalog/staged/")).hasSizeGreaterThan(3);
    assertThat(List.copyOf(catalogOf(peer).relations())).isEqualTo(family);
    tidyBoth();
    assertThat(keys("catalog/objects/relation/")).hasSize(family.size());
    assertThat(keys("catalog/staged/")).isEmpty();

    define(peer, _ -> dropping(family));
    assertThat(catalogOf(node).relations()).isEmpty();
    tidyBoth();
    assertThat(keys("catalog/objects/relation/")).isEmpty();
    assertThat(keys("catalog/log/")).isEmpty();
  }

  @Test
  void everyCopyOfTheCatalogFollowsRandomEditsAndFolds() {
    var random = new Random(11);
    var model = new TreeMap<Long, Relation>();
    for (int step = 0; step < 60; step++) {
      Table table = table(random.nextInt(8)).withTablespace("step" + step);
      boolean drops = model.containsKey(table.id()) && random.nextBoolean();
      model.compute(table.id(), (_, _) -> drops ? null : table);
      define(
          random.nextBoolean() ? node : peer,
          _ -> drops ? dropping(List.of(table)) : putting(List.of(table)));
      (random.nextBoolean() ? node : peer).tidy();
      if (random.nextInt(4) == 0) {
        try (var newcomer = CoordinatorNode.join(cluster, "third", "elsewhere")) {
          assertThat(catalogOf(newcomer).relations()).containsExactlyElementsOf(model.values());
        }
        assertThat(catalogOf(node).relations()).containsExactlyElementsOf(model.values());
      }
    }
  }

  @Test
  void aJarStaysWhileATransactionOrASnapshotNeedsIt() {
    var jars = new Jars(store);
    var content = new byte[2 << 20];
    new Random(1).nextBytes(content);
    var routine =
        new Routine(
            1,
            new QualifiedName("public", "f"),
            List.of(),
            new Routine.Value("", SqlType.INTEGER),
            false,
            new Routine.Java("used", "A", "f"),
            false,
            Routine.Stability.VOLATILE,
            References.NONE);
    Runnable committed = node.holdJar("used", content, node.newTransaction());
    Runnable rolledBack = node.holdJar("unused", new byte[1], node.newTransaction());
    jars.sweep();
    assertThat(jars.get("unused")).hasSize(1);

    define(node, _ -> putting(List.of(routine)));
    committed.run();
    rolledBack.run();
    node.tidy();
    assertThat(jars.get("unused")).isNull();

    try (Snapshot _ = peer.snapshot()) {
      define(node, _ -> dropping(List.of(routine)));
      peer.tidy();
      node.tidy();
      assertThat(jars.get("used")).isEqualTo(content);
    }
    peer.tidy();
    node.tidy();
    assertThat(keys("jars/")).isEmpty();
  }

  @Test
  void anObjectThatCannotFitOneKeyIsRefused() {
    String sql = "x".repeat(CatalogLog.MAX_OBJECT_BYTES);
    var view = new View(1, new QualifiedName("public", "v"), List.of(), sql, References.NONE);
    assertThatThrownBy(() -> define(node, _ -> putting(List.of(view))))
        .hasMessageStartingWith("[54000]");
    assertThat(catalogOf(node).relations()).isEmpty();
  }

  @Test
  void anEditIsMadeAgainWhenTheCatalogMovesUnderIt() {
    var versions = new ArrayList<Long>();
    define(
        node,
        catalog -> {
          versions.add(catalog.version());
          if (versions.size() == 1) {
            define(peer, _ -> putting(List.of(table(1))));
          }
          return putting(List.of(table(2)));
        });
    assertThat(versions).containsExactly(0L, 1L);
    assertThat(catalogOf(peer).relations()).containsExactly(table(1), table(2));
  }

  @Test
  void aDropFailsAWriterButOtherEditsDoNot() {
    var fallback = table(3, null, new Table.Parent(1, new PartitionBound.Default()));
    define(node, _ -> putting(List.of(parent(1), partition(2, 1), fallback, table(4))));
    try (Snapshot snapshot = node.snapshot()) {
      define(peer, _ -> putting(List.of(partition(5, 1))));
      define(peer, _ -> dropping(List.of(table(4))));

      assertThat(commit(prepared(snapshot, 2L))).isGreaterThan(snapshot.timestamp());
      assertThatThrownBy(() -> commit(prepared(snapshot, 4L)))
          .hasMessageContaining("[40001] could not commit, because table public.t4 was dropped");
      assertThatThrownBy(() -> commit(prepared(snapshot, 3L)))
          .hasMessageContaining("got a new partition");
    }
  }

  @Test
  void aSegmentsRestartRulesOutItsTransactionsOnly() {
    try (Snapshot snapshot = node.snapshot()) {
      Prepared onBoth = prepared(snapshot);
      SegmentNode deposed = segments.get(1);
      segments.add(SegmentNode.start(cluster, 1, "new address", 0));

      assertThatThrownBy(() -> commit(onBoth)).hasMessageContaining("segment 1 restarted");
      assertThat(segments.getLast().outcome(onBoth.transaction(), true))
          .isEqualTo(new Outcome.Aborted());
      assertThat(deposed.outcome(onBoth.transaction(), true)).isEqualTo(new Outcome.Undecided());
      assertThat(commit(prepared(snapshot, Set.of(0), 1, Set.of())))
          .isGreaterThan(snapshot.timestamp());
    }
  }

  @Test
  void aReaderSeesTheRecordAsOfItsSnapshotEvenAfterItIsDeleted() {
    try (Snapshot before = peer.snapshot()) {
      Prepared prepared = prepared(before);
      String name = prepared.transaction();
      assertThat(segments.getFirst().outcome(name, false)).isEqualTo(new Outcome.Undecided());
      long timestamp = commit(prepared);
      assertThat(segments.getFirst().outcome(name, false))
          .isEqualTo(new Outcome.Committed(timestamp));
      try (Snapshot after = peer.snapshot()) {
        node.forget(name);
        tidyBoth();

        assertThat(keys("commits/")).isEmpty();
        assertThat(segments.getFirst().isCommitted(name, before.timestamp())).isFalse();
        assertThat(segments.getFirst().isCommitted(name, after.timestamp())).isTrue();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void aCommitTakesEffectOnceWhateverTheNetworkLoses(Fault fault) {
    network.onNextCommit(fault, () -> {});
    try (Snapshot snapshot = node.snapshot()) {
      Prepared prepared = prepared(snapshot, 1L);
      long timestamp = node.commit(prepared, _ -> putting(List.of(table(1)))).orElseThrow();

      assertThat(network.deliverDelayed()).isEmpty();
      assertThat(segments.getFirst().outcome(prepared.transaction(), false))
          .isEqualTo(new Outcome.Committed(timestamp));
      assertThat(catalogOf(peer).version()).isEqualTo(1);
      assertThat(commit(prepared(snapshot))).isGreaterThan(timestamp);
    }
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void segmentsDecideWhenTheLeaseIsLostDuringACommit(Fault fault) {
    network.onNextCommit(fault, network::expireLease);
    try (Snapshot snapshot = node.snapshot()) {
      Prepared prepared = prepared(snapshot);
      Prepared bystander = prepared(snapshot);

      assertThatThrownBy(() -> commit(prepared)).hasMessageStartingWith("[08007]");

      assertThat(network.deliverDelayed()).isEmpty();
      assertThat(segments.getFirst().outcome(prepared.transaction(), false))
          .isInstanceOf(
              fault == Fault.LOSE_REPLY ? Outcome.Committed.class : Outcome.Aborted.class);
      assertThatThrownBy(() -> commit(bystander)).hasMessageStartingWith("[40001]");
      assertThat(commit(prepared(snapshot))).isGreaterThan(snapshot.timestamp());
    }
  }

  @Test
  void aDeadOwnersRecordStaysUntilEverySegmentHasLoggedIt() {
    var logged = new ArrayList<Long>();
    long timestamp;
    try (Snapshot snapshot = node.snapshot()) {
      timestamp = commit(prepared(snapshot));
    }
    segments.get(0).releaseOrphanedRecords(commits -> logged.addAll(commits.values()));
    assertThat(logged).isEmpty();

    network.expireLease();
    segments.get(0).releaseOrphanedRecords(commits -> logged.addAll(commits.values()));
    assertThat(keys("commits/")).hasSize(1);
    segments.get(1).releaseOrphanedRecords(commits -> logged.addAll(commits.values()));

    assertThat(logged).containsExactly(timestamp, timestamp);
    assertThat(keys("commits/")).isEmpty();
  }

  @Test
  void concurrentCommitsEachGetARecordThatTheirNextSnapshotSees() throws Exception {
    Callable<Boolean> commitAndLook =
        () -> {
          try (Snapshot before = node.snapshot()) {
            Prepared prepared = prepared(before);
            long timestamp = commit(prepared);
            try (Snapshot after = peer.snapshot()) {
              return timestamp > before.timestamp()
                  && after.timestamp() >= timestamp
                  && segments.getFirst().isCommitted(prepared.transaction(), timestamp)
                  && !segments.getFirst().isCommitted(prepared.transaction(), timestamp - 1);
            }
          }
        };
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Boolean> result : threads.invokeAll(Collections.nCopies(300, commitAndLook))) {
        assertThat(result.get()).isTrue();
      }
    }
    assertThat(keys("commits/")).hasSize(300);
  }

  @Test
  void everyDefinitionThatASnapshotMayNameIsRetained() {
    var retained = new RetainedObjects(store);
    Table first = table(1);
    Table second = first.withTablespace("cold");
    define(node, _ -> putting(List.of(first)));
    tidyBoth();
    try (Snapshot _ = peer.snapshot()) {
      define(node, _ -> putting(List.of(second)));
      tidyBoth();
      assertThat(retained.tables().definitions().get(1L)).containsExactly(first, second);
    }
    tidyBoth();
    assertThat(retained.tables().definitions().get(1L)).containsExactly(second);
  }

  @Test
  void aSerializableCommitFailsOnlyIfWhatItReadWasWritten() {
    try (Snapshot snapshot = node.snapshot()) {
      commit(prepared(snapshot, 1));

      assertThatThrownBy(() -> commit(prepared(snapshot, Set.of(0), 3, Set.of(1L, 2L))))
          .hasMessageStartingWith("[40001] could not serialize");
      assertThat(commit(prepared(snapshot, Set.of(0), 1, Set.of(2L, 3L)))).isPositive();
    }
  }

  @Test
  void tooManyTablesToStampOrCompareStandForAll() {
    Set<Long> many = LongStream.range(100, 400).boxed().collect(Collectors.toSet());
    try (Snapshot snapshot = node.snapshot()) {
      commit(
          new Prepared(
              node.newTransaction(),
              Map.of(),
              Map.of(100L, snapshot.catalog()),
              many,
              Maps.toMap(many, _ -> snapshot.timestamp())));

      assertThatThrownBy(() -> commit(prepared(snapshot, Set.of(0), 1, Set.of(399L))))
          .hasMessageStartingWith("[40001]");
    }
    try (Snapshot snapshot = node.snapshot()) {
      commit(prepared(snapshot, 399));

      assertThatThrownBy(() -> commit(prepared(snapshot, Set.of(0), 1, many)))
          .hasMessageStartingWith("[40001]");
    }
  }

  @Test
  void ofSkewedWritesThatCommitTogetherOneWins() throws Exception {
    try (Snapshot snapshot = node.snapshot();
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Set<Long> all = LongStream.range(0, 20).boxed().collect(Collectors.toSet());
      var commits = new ArrayList<Callable<Long>>();
      for (long table : all) {
        commits.add(() -> commit(prepared(snapshot, 1000 + table)));
        commits.add(() -> commit(prepared(snapshot, Set.of(0), table, all)));
      }

      assertThat(threads.invokeAll(commits))
          .filteredOn(commit -> commit.state() == Future.State.SUCCESS)
          .hasSize(all.size() + 1);
    }
  }

  @Test
  void anOpenSnapshotHoldsBackTheFloorCompactionAndDrops() {
    var retained = new RetainedObjects(store);
    define(node, _ -> putting(List.of(table(1))));
    Snapshot old = peer.snapshot();
    List<Query> anything = List.of(Query.key("/skein/cluster"));
    define(node, _ -> dropping(List.of(table(1))));

    tidyBoth();
    assertThat(cluster.floor()).isLessThanOrEqualTo(old.timestamp());
    assertThat(store.readAt(old.timestamp(), anything).all(0)).hasSize(1);
    assertThat(retained.tables().definitions().keySet()).containsExactly(1L);

    old.close();
    tidyBoth();
    assertThat(retained.tables().definitions().keySet()).isEmpty();
    assertThat(retained.tables().since()).isGreaterThan(old.timestamp());
    assertThatThrownBy(() -> store.readAt(old.timestamp(), anything))
        .hasMessageStartingWith("[72000]");
  }

  @Test
  void anIdleClusterWritesNothing() {
    define(node, _ -> putting(List.of(table(1))));
    tidyBoth();
    List<Query> anything = List.of(Query.key("/skein/cluster"));
    long revision = store.read(anything).revision();
    tidyBoth();
    assertThat(store.read(anything).revision()).isEqualTo(revision);
  }

  @Test
  void statisticsReachPeersFitTheStoreAndGoWithTheirTable() {
    define(node, _ -> putting(List.of(table(1), table(2))));
    var wide = new HashMap<Integer, ColumnStatistics>();
    for (int column = 0; column < 1600; column++) {
      wide.put(column, new ColumnStatistics(column, Datum.of(-1), Datum.of("z"), new byte[2048]));
    }
    try (Snapshot snapshot = node.snapshot()) {
      node.saveStatistics(
          snapshot,
          Map.of(
              1L, new TableStatistics(7, wide),
              2L, new TableStatistics(8, wide),
              3L, new TableStatistics(9, Map.of())));
    }
    try (Snapshot snapshot = peer.snapshot()) {
      assertThat(snapshot.statistics(1).rowCount()).isEqualTo(7);
      assertThat(snapshot.statistics(2).columns()).hasSizeBetween(300, 400);
      assertThat(snapshot.statistics(2).columns().get(5).max()).isEqualTo(Datum.of("z"));
      assertThat(snapshot.statistics(3)).isEqualTo(TableStatistics.EMPTY);
    }
    define(node, _ -> dropping(List.of(table(1), table(2))));
    tidyBoth();
    assertThat(keys("statistics/tables/")).isEmpty();
  }

  @Test
  void idsAreNeverGivenTwice() {
    assertThat(IntStream.range(0, 400).mapToLong(n -> (n % 3 == 0 ? node : peer).newId()).boxed())
        .doesNotHaveDuplicates();
  }

  @Test
  void nodesShowWhoIsUp() {
    segments.get(1).close();
    assertThat(cluster.nodes().stream().map(n -> n.name() + " " + n.address() + " " + n.up()))
        .containsExactly(
            "first here true",
            "second there true",
            "segment-0 address-0 true",
            "segment-1 address-1 false");
  }

  @Test
  void aSegmentIsTiedToItsDirectory() {
    assertThat(SegmentNode.claim(cluster, null, "directory-1")).isEqualTo(1);
    assertThatThrownBy(() -> SegmentNode.claim(cluster, 0, "directory-1"))
        .hasMessageEndingWith("the data directory belongs to segment 1");
    assertThatThrownBy(() -> SegmentNode.claim(cluster, 0, "empty"))
        .hasMessageEndingWith("segment 0 already has its data in another directory");
    assertThatThrownBy(() -> SegmentNode.claim(cluster, 2, "empty"))
        .hasMessageEndingWith("only segments 0 to 1");
  }

  @Test
  void aStoreThatIsBehindASegmentIsRefused() {
    assertThatThrownBy(() -> SegmentNode.start(cluster, 0, "address", 1L << 40))
        .hasMessageStartingWith("[XX001] the metadata store is at revision");
  }

  @Test
  void aClusterOfAnotherSizeOrFormatIsRefused() {
    assertThat(Cluster.create(store, 2, 4).id()).isEqualTo(cluster.id());
    assertThatThrownBy(() -> Cluster.create(store, 3, 12))
        .hasMessageEndingWith("created with 2 segments, not 3");
    store.write(List.of(Write.putJson("/skein/cluster", Map.of("format", 2, "novelty", true))));
    assertThatThrownBy(() -> Cluster.open(store)).hasMessageContaining("has format 2");
  }
}
