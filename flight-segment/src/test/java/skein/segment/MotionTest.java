package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static skein.segment.Plans.ALL;
import static skein.segment.Plans.COORDINATOR;
import static skein.segment.Plans.ENDLESS;
import static skein.segment.Plans.ONE;
import static skein.segment.Plans.column;
import static skein.segment.Plans.countAndSum;
import static skein.segment.Plans.join;
import static skein.segment.Plans.number;
import static skein.segment.Plans.operator;
import static skein.segment.Plans.project;
import static skein.segment.Plans.series;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Reader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import skein.cluster.Snapshot;
import skein.cluster.store.Eventually;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice.Motion;
import skein.core.plan.SliceMetrics;
import skein.core.plan.SortKey;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.function.SequenceValues;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.segment.client.Request;
import skein.segment.client.Topology;
import skein.segment.dispatch.Execution;

class MotionTest extends WarehouseTest {
  /// Many times what the mailboxes and the streams between two slices can hold.
  private static final long MANY = 2_000_000;

  private final Plans plans = new Plans();

  private static List<Datum> countAndSumOf(long copies, long last) {
    return List.of(Datum.of(copies * last), Datum.of(copies * last * (last + 1) / 2));
  }

  private static void useTinyBatches() {
    warehouse.settings = new Settings("UTC", List.of(), 0, 3);
  }

  /// Holds memory in every segment, and works for ever without sending a row.
  private PlanNode silentForever() {
    return countAndSum(join(plans.redistribute(series(1, ENDLESS), ALL, 0), series(1, 50_000)));
  }

  private static void awaitRunning() {
    Eventually.holds(() -> assertThat(warehouse.memory.usedBytes()).isGreaterThan(300_000));
  }

  private CompletableFuture<Void> start(QueryPlan plan, Cancellation cancellation) {
    return CompletableFuture.runAsync(
        () -> warehouse.run(plan, cancellation, _ -> true), Thread::startVirtualThread);
  }

  @Test
  void everyKindOfValueSurvivesEachHop() {
    useTinyBatches();
    List<SqlType> types =
        List.of(SqlType.BIGINT, SqlType.TEXT, SqlType.NUMERIC, SqlType.INTERVAL, SqlType.DOUBLE);
    var random = new Random(3);
    var rows = new ArrayList<List<Datum>>();
    for (int row = 0; row < 200; row++) {
      List<Datum> values =
          Arrays.asList(
              Datum.of(random.nextLong()),
              Datum.of("é".repeat(random.nextInt(20))),
              new Int128(random.nextInt(3) - 1, random.nextLong()),
              new Interval(random.nextInt(), random.nextInt(), random.nextLong()).toBits(),
              Datum.of(row % 7 == 0 ? Double.NaN : random.nextGaussian()));
      values.set(random.nextInt(types.size()), null);
      rows.add(values);
    }
    PlanNode spread = plans.redistribute(new PlanNode.Values(types, rows), COORDINATOR);
    QueryPlan plan = plans.top(plans.gather(plans.redistribute(spread, ALL, 1, 2)));

    assertThat(warehouse.rows(plan)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void wideRowsTravelInSmallMessages() {
    List<List<Datum>> rows =
        IntStream.range(0, 200)
            .mapToObj(row -> List.<Datum>of(Datum.of(row), Datum.of("x".repeat(50_000))))
            .toList();
    var wide = new PlanNode.Values(List.of(SqlType.BIGINT, SqlType.TEXT), rows);
    var sizes = new ConcurrentLinkedQueue<Integer>();
    warehouse.run(
        plans.top(plans.gather(plans.redistribute(wide, COORDINATOR, 0))),
        new Cancellation(),
        batch -> sizes.add(batch.rowCount()));

    assertThat(sizes).allMatch(size -> size <= 12);
    assertThat(sizes.stream().mapToInt(Integer::intValue).sum()).isEqualTo(rows.size());
  }

  @Test
  void rowsWithoutColumnsAreCounted() {
    PlanNode none = plans.gather(plans.redistribute(project(series(1, 30_000)), ONE));
    QueryPlan plan = plans.top(countAndSum(project(none, number(1))));
    assertThat(warehouse.rows(plan)).containsExactly(List.of(Datum.of(30_000), Datum.of(30_000)));
  }

  @Test
  void aBroadcastReachesEverySegmentWhole() {
    PlanNode copies = plans.send(series(1, 50_000), ALL, new Motion.Broadcast());
    assertThat(warehouse.rows(plans.top(plans.gather(countAndSum(copies)))))
        .hasSize(warehouse.segmentCount())
        .containsOnly(countAndSumOf(warehouse.segmentCount(), 50_000));
  }

  @Test
  void aMergeKeepsTheSendersOrder() {
    useTinyBatches();
    var descending = new SortKey(0, true, false);
    var sorted =
        new PlanNode.Sort(plans.redistribute(series(1, 2_000), ONE, 0), List.of(descending), null);
    QueryPlan plan = plans.top(plans.send(sorted, ALL, new Motion.Gather(), descending));

    assertThat(warehouse.rows(plan).stream().map(row -> row.getFirst().asLong()).toList())
        .isEqualTo(Warehouse.range(1, 2_000).reversed());
  }

  @Test
  void aJoinOfTwoLargeRedistributedInputsDoesNotDeadlock() {
    PlanNode probe = plans.redistribute(series(1, MANY), ALL, 0);
    PlanNode build = plans.redistribute(series(1, MANY / 2), ONE, 0);
    assertThat(warehouse.rows(plans.top(countAndSum(plans.gather(join(probe, build))))))
        .containsExactly(countAndSumOf(warehouse.segmentCount(), MANY / 2));
  }

  @Test
  void segmentsThatSkipAMotionDoNotStallTheOneThatReadsIt() {
    // Only one segment gets a build row, so the others go straight on to the second input.
    PlanNode build = plans.redistribute(series(1, 1), ONE, 0);
    PlanNode probe = plans.redistribute(series(1, MANY), ONE, 0);
    PlanNode second = plans.redistribute(series(2, MANY), ONE, 0);
    var union = new PlanNode.UnionAll(List.of(join(probe, build), second));
    assertThat(warehouse.rows(plans.top(countAndSum(plans.gather(union)))))
        .containsExactly(countAndSumOf(1, MANY));
  }

  @Test
  void aReaderThatWaitsHoldsBackEverySenderBelowIt() {
    var produced = new AtomicLong();
    var batch = new Batch(2048, List.of(FixedVector.of(LongStream.range(0, 2048).toArray())));
    warehouse.supplied =
        new BatchSource() {
          @Override
          public int maxReaders() {
            return 1;
          }

          @Override
          public Reader open() {
            return () -> produced.addAndGet(batch.sizeBytes()) < (1L << 30) ? batch : null;
          }
        };
    var upload = new PlanNode.Supplied(new QualifiedName("s", "u"), List.of(SqlType.BIGINT));
    QueryPlan plan = plans.top(plans.gather(plans.redistribute(upload, COORDINATOR, 0)));

    warehouse.run(
        plan,
        new Cancellation(),
        _ -> {
          long before;
          do {
            before = produced.get();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
          } while (produced.get() != before);
          assertThat(warehouse.memory.usedBytes()).isLessThan(16 << 20);
          return false;
        });

    assertThat(produced.get()).isLessThan(48 << 20);
  }

  @Test
  void aFewRowsComeWithTheRepliesOfAllSegments() {
    var answering = new AtomicLong();
    warehouse.interceptor =
        (_, request) ->
            answering.addAndGet(
                request instanceof Request.Run run && run.answering() != Topology.NONE ? 1 : 0);
    var nothing = new Expr.Constant(null, SqlType.TEXT);
    PlanNode few = plans.gather(project(countAndSum(series(1, 4)), column(1), nothing));
    QueryPlan plan =
        plans.top(
            project(few, new Expr.Input(1, SqlType.TEXT), operator(column(0), "+", number(1))));

    assertThat(warehouse.rows(plan))
        .hasSize(warehouse.segmentCount())
        .containsOnly(Arrays.asList(null, Datum.of(11)));
    assertThat(answering).hasValue(warehouse.segmentCount());
  }

  @Test
  void aLimitStopsEndlessSenders() {
    PlanNode endless = plans.gather(plans.redistribute(series(1, ENDLESS), ALL, 0));
    assertThat(warehouse.rows(plans.top(new PlanNode.Limit(endless, 0, 10L)))).hasSize(10);
  }

  @Test
  void aLimitStopsSendersThatHaveNothingToSend() {
    var inputs =
        new PlanNode.UnionAll(List.of(countAndSum(series(1, 9)), plans.gather(silentForever())));
    assertThat(warehouse.rows(plans.top(new PlanNode.Limit(inputs, 0, 1L))))
        .containsExactly(countAndSumOf(1, 9));
  }

  @Test
  void aMeasuredRunReportsEveryInstanceEvenUnderALimit() {
    QueryPlan plan = plans.top(new PlanNode.Limit(plans.gather(series(1, ENDLESS)), 0, 10L));
    try (Snapshot snapshot = warehouse.node.snapshot()) {
      var execution =
          new Execution(
              plan,
              snapshot,
              Settings.DEFAULT,
              0,
              true,
              new Cancellation(),
              _ -> null,
              new AtomicReference<>(SequenceValues.NONE));
      List<SliceMetrics> metrics = warehouse.dispatcher.run(execution, () -> _ -> true);

      assertThat(metrics).hasSize(1 + warehouse.segmentCount());
      assertThat(metrics.getFirst().nodes().getFirst().rows()).isEqualTo(10);
      assertThat(metrics.stream().mapToLong(SliceMetrics::bytesSent).sum()).isPositive();
    }
  }

  @Test
  void theFirstErrorIsReportedAndStopsEverySlice() {
    PlanNode keys = plans.redistribute(series(1, 20_000), ONE, 0);
    PlanNode failing =
        project(keys, operator(number(1), "/", operator(column(0), "-", number(777))));
    PlanNode above = countAndSum(plans.redistribute(failing, ALL, 0));
    var both = new PlanNode.UnionAll(List.of(plans.gather(silentForever()), plans.gather(above)));
    QueryPlan plan = plans.top(both);
    for (int round = 0; round < 10; round++) {
      assertThatThrownBy(() -> warehouse.rows(plan)).hasMessage("[22012] division by zero");
    }
  }

  @Test
  void cancellingStopsEverySlice() {
    var cancellation = new Cancellation();
    var running = start(plans.top(plans.gather(silentForever())), cancellation);
    awaitRunning();
    cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "canceled"));
    assertThatThrownBy(running::join).hasRootCauseMessage("[57014] canceled");
  }

  @Test
  void aSegmentThatStopsFailsTheQueryAndServesAgainWhenItIsBack() {
    var running = start(plans.top(plans.gather(silentForever())), new Cancellation());
    awaitRunning();
    warehouse.stop(0);
    assertThatThrownBy(running::join).cause().hasMessage("[57P01] segment 0 is shutting down");
    QueryPlan small = Plans.everywhere(series(1, 1));
    assertThatThrownBy(() -> warehouse.rows(small)).hasMessageContaining("segment 0");

    warehouse.start(0);
    // The first query may still join an attempt to connect that began while the port was closed.
    assertThat(catchThrowable(() -> warehouse.rows(small)))
        .satisfiesAnyOf(
            failure -> assertThat(failure).isNull(),
            failure -> assertThat(failure).hasMessageContaining("Connection refused"));
    assertThat(warehouse.rows(small)).hasSize(warehouse.segmentCount());
  }

  @Test
  void manyQueriesShareTheConnections() throws Exception {
    QueryPlan plan =
        plans.top(countAndSum(plans.gather(plans.redistribute(series(1, 5_000), ALL, 0))));
    Callable<List<List<Datum>>> query = () -> warehouse.rows(plan);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (var result : threads.invokeAll(Collections.nCopies(40, query))) {
        assertThat(result.get()).containsExactly(countAndSumOf(warehouse.segmentCount(), 5_000));
      }
    }
  }
}
