package skein.segment;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import skein.cluster.SegmentNode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.SliceMetrics;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.SequenceAccess;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.segment.client.LockInfo;
import skein.segment.client.LockRequest;
import skein.segment.client.QuerySpec;
import skein.segment.client.Request;
import skein.segment.client.SegmentClient;
import skein.segment.client.ShardTable;
import skein.segment.lock.Locking;
import skein.segment.lock.Waiter;
import skein.segment.motion.MotionChannel;
import skein.segment.motion.MotionId;
import skein.segment.shard.Participant;
import skein.segment.shard.ShardAccess;
import skein.segment.shard.Shards;
import skein.segment.shard.Upkeep;
import skein.segment.slice.SliceRunner;
import skein.storage.HeldRows;
import skein.storage.TableInfo;

/// Does what is asked of this process's segment, whether a caller in the process or its Flight
/// service asks.
final class LocalSegment implements SegmentClient, AutoCloseable {
  private static final BatchSink DISCARD = () -> _ -> true;

  private final SegmentNode node;
  private final Shards shards;
  private final Participant participant;
  private final Upkeep upkeep;
  private final SliceRunner runner;
  private final Locking locking;
  private final ActiveCalls calls = new ActiveCalls();

  LocalSegment(
      SegmentNode node,
      Shards shards,
      Participant participant,
      Upkeep upkeep,
      SliceRunner runner,
      Locking locking) {
    this.locking = locking;
    this.node = node;
    this.shards = shards;
    this.participant = participant;
    this.upkeep = upkeep;
    this.runner = runner;
  }

  @Override
  public <R extends Record> R call(Request<R> request, Cancellation cancellation) {
    return request.replyType().cast(calls.run(cancellation, () -> answer(request, cancellation)));
  }

  private Record answer(Request<?> request, Cancellation cancellation) {
    return switch (request) {
      case Request.Run run -> run(run, cancellation);
      case Request.Analyze(List<Table> leaves) -> {
        participant.settle();
        yield new Request.Statistics(leaves.stream().map(shards::statistics).toList());
      }
      case Request.ListTables _ -> listTables();
      case Request.ListLocks _ -> listLocks();
      case Request.ListWaits _ -> new Request.Waits(locking.waits().edges());
      case Request.Order order -> {
        obey(order, cancellation);
        yield new Request.Done();
      }
    };
  }

  private void obey(Request.Order order, Cancellation cancellation) {
    switch (order) {
      case Request.Prepare(String transaction) -> participant.prepare(transaction);
      case Request.Commit commit ->
          participant.commit(commit.transaction(), commit.timestamp(), commit.mayStraggle());
      case Request.Abort abort -> participant.abort(abort.transaction(), abort.mayStraggle());
      case Request.Sync _ -> participant.sync();
      case Request.Lock lock -> lock(lock, cancellation);
      case Request.Rollback(String transaction, int first, int last) ->
          participant.rollBack(transaction, first, last);
      case Request.EndWait(long id, SqlError.Report reason) ->
          locking.waits().fail(id, SqlError.of(reason));
      case Request.BuildIndexes build -> participant.buildIndexes(build, cancellation);
      case Request.Move move -> upkeep.move(move, cancellation);
      case Request.Vacuum vacuum -> upkeep.vacuum(vacuum, cancellation);
      case Request.Sort sort -> upkeep.sort(sort, cancellation);
      case Request.Checkpoint _ -> upkeep.checkpoint(cancellation);
      case Request.Collect _ -> upkeep.collect();
    }
  }

  private Request.Ran run(Request.Run run, Cancellation cancellation) {
    QuerySpec query = run.query();
    if (!query.shardMap().shardsOf(node.id()).equals(node.shards())) {
      throw SqlError.of(
              SqlState.SERIALIZATION_FAILURE,
              "segment %d has restarted since the statement began",
              node.id())
          .hint("Run it again.");
    }
    return run.mayWrite()
        ? participant.work(
            requireNonNull(run.command()), cancellation, () -> lockAndRun(run, cancellation))
        : lockAndRun(run, cancellation);
  }

  private Request.Ran lockAndRun(Request.Run run, Cancellation cancellation) {
    QuerySpec query = run.query();
    var waiter = new Waiter(run.command(), query.settings().lockTimeoutMillis(), cancellation);
    LockRequest.IfHeld ifHeld =
        run.command() == null
            ? LockRequest.IfHeld.WAIT
            : LockRequest.IfHeld.ofPlans(query.settings());
    run.locks().forEach(lock -> locking.tables().acquire(lock, waiter, query.snapshot(), ifHeld));
    try (var access = new ShardAccess(node.id(), shards, participant, locking.waits(), run)) {
      SequenceAccess sequences = runner.sequences(query);
      List<List<@Nullable Datum>> answer = Collections.synchronizedList(new ArrayList<>());
      IntFunction<BatchSink> results =
          slice -> slice == run.answering() ? collecting(answer) : DISCARD;
      List<SliceMetrics> metrics =
          runner.run(query, run.slices(), access, sequences, results, cancellation);
      return new Request.Ran(
          query.measured() ? metrics : List.of(), answer, access.writtenRows(), sequences.given());
    }
  }

  private static BatchSink collecting(List<List<@Nullable Datum>> rows) {
    return () ->
        batch -> {
          Batch kept = batch.copy();
          for (int row = 0; row < kept.rowCount(); row++) {
            rows.add(kept.row(row));
          }
          return true;
        };
  }

  private void lock(Request.Lock order, Cancellation cancellation) {
    var waiter = new Waiter(order.command(), order.timeoutMillis(), cancellation);
    var _ =
        participant.work(
            order.command(),
            cancellation,
            () -> {
              for (LockRequest lock : order.locks()) {
                locking.tables().acquire(lock, waiter, order.snapshot(), order.ifHeld());
              }
              shards.checkSnapshot(order.snapshot());
              return order;
            });
  }

  private Request.Locks listLocks() {
    var locks = new ArrayList<>(locking.tables().describe());
    for (Shards.Local shard : shards.all()) {
      for (HeldRows held : shard.store().heldRows()) {
        locks.add(
            new LockInfo(node.id(), held.transaction(), held.tableId(), null, true, List.of()));
      }
    }
    locks.addAll(locking.waits().describe());
    return new Request.Locks(locks.stream().distinct().toList());
  }

  private Request.Tables listTables() {
    participant.settle();
    var tables = new ArrayList<ShardTable>();
    for (Shards.Local shard : shards.all()) {
      for (TableInfo table : shard.store().tables()) {
        tables.add(new ShardTable(node.id(), shard.id(), table));
      }
    }
    return new Request.Tables(tables);
  }

  @Override
  public void subscribe(MotionId motion, List<SqlType> types, MotionChannel receiver) {
    runner.switchboard().attach(motion, receiver);
  }

  @Override
  public MotionChannel publish(MotionId motion, List<SqlType> types) {
    return runner.switchboard().claim(motion);
  }

  @Override
  public void close() {
    calls.stop(() -> shuttingDown(node.id()));
  }

  static SqlError shuttingDown(int segment) {
    return SqlError.of(SqlState.ADMIN_SHUTDOWN, "segment %d is shutting down", segment);
  }
}
