package skein.segment.slice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.plan.NodeMetrics;
import skein.core.plan.PlanNode;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;
import skein.engine.block.RowGroup;
import skein.engine.fragment.Fragment;
import skein.engine.fragment.FragmentHost;
import skein.engine.fragment.WriteSink;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.stream.Relay;
import skein.engine.vector.Batch;
import skein.federation.csv.CsvSource;
import skein.segment.client.QuerySpec;
import skein.segment.motion.Mailbox;
import skein.segment.motion.MotionChannel;
import skein.segment.motion.MotionId;
import skein.segment.motion.MotionSink;

/// One slice in one process, with the ends of its motions.
final class SliceInstance implements FragmentHost {
  private final SliceRunner runner;
  private final QuerySpec query;
  private final Slice slice;
  private final LocalData data;
  private final QueryContext context;
  private final Map<Integer, List<BatchSource>> mailboxesBySlice = new HashMap<>();

  private volatile boolean sentAll;

  /// The reason with which this instance is cancelled when its receivers have left. It alone does
  /// not fail the query.
  private volatile @Nullable SqlError dismissal;

  /// @param context with a cancellation of this instance's own
  SliceInstance(
      SliceRunner runner, QuerySpec query, Slice slice, LocalData data, QueryContext context) {
    this.runner = runner;
    this.query = query;
    this.slice = slice;
    this.data = data;
    this.context = context;
  }

  /// Returns nothing if the slice was stopped because nobody wanted more of its rows.
  Optional<SliceMetrics> run(@Nullable BatchSink result, Cancellation queryCancellation) {
    Cancellation own = context.cancellation();
    queryCancellation.onCancel(own::cancel);
    own.onCancel(
        failure -> {
          if (!failure.equals(dismissal)) {
            queryCancellation.cancel(failure);
          }
        });
    try {
      subscribe();
      return Optional.of(
          slice.motion() instanceof Slice.Motion.Result
              ? new SliceMetrics(slice.id(), runInto(requireNonNull(result)), 0)
              : runIntoMotion());
    } catch (RuntimeException | Error e) {
      SqlError failure = SqlError.from(e);
      own.cancel(failure);
      if (failure.equals(dismissal)) {
        return Optional.empty();
      }
      throw failure;
    } finally {
      mailboxesBySlice.values().forEach(mailboxes -> mailboxes.forEach(BatchSource::close));
    }
  }

  /// Asks for all motions at once, so that rows arrive while earlier pipelines run.
  private void subscribe() {
    for (PlanNode node : slice.root().preorder()) {
      if (node instanceof PlanNode.Receive receive) {
        List<Integer> senders = query.topology().processesOf(receive.sliceId());
        var mailboxes = new ArrayList<BatchSource>();
        mailboxesBySlice.put(receive.sliceId(), mailboxes);
        boolean merges = !receive.mergeKeys().isEmpty();
        for (List<Integer> group : Lists.partition(senders, merges ? 1 : senders.size())) {
          var mailbox = new Mailbox(group.size(), merges ? 1 : context.workers(), context);
          mailboxes.add(mailbox);
          for (int sender : group) {
            var motion = new MotionId(query.id(), receive.sliceId(), sender, runner.process());
            runner.subscribe(query, motion, receive.types(), mailbox.channel());
          }
        }
      }
    }
  }

  private SliceMetrics runIntoMotion() {
    var receivers = new ArrayList<MotionChannel>();
    for (int receiver : query.topology().receiversOf(slice.id())) {
      var motion = new MotionId(query.id(), slice.id(), runner.process(), receiver);
      MotionChannel channel = runner.publish(query, motion, slice.root().types());
      context.cancellation().onCancel(channel::fail);
      receivers.add(channel);
    }
    var sink = new MotionSink(slice, receivers, query.shardMap(), context);
    if (!query.measured()) {
      sink.onUnwanted(this::dismiss);
    }
    List<NodeMetrics> metrics = runInto(sink);
    sentAll = true;
    sink.end();
    return new SliceMetrics(slice.id(), metrics, sink.sentBytes());
  }

  private List<NodeMetrics> runInto(BatchSink sink) {
    List<NodeMetrics> metrics = Fragment.run(slice.root(), this, context, sink);
    context.cancellation().check();
    return metrics;
  }

  /// A slice that is still scanning or aggregating would not notice that its receivers have left.
  private void dismiss() {
    if (!sentAll) {
      SqlError reason =
          SqlError.of(
              SqlState.CONNECTION_FAILURE,
              "%s lost the receivers of its rows",
              MotionId.describe(runner.process()));
      dismissal = reason;
      context.cancellation().cancel(reason);
    }
  }

  @Override
  public int segmentId() {
    return runner.process();
  }

  @Override
  public List<RowGroup> rowGroups(PlanNode.Scan scan, @Nullable IndexSearch search) {
    return data.rowGroups(scan);
  }

  @Override
  public List<BatchSource> open(PlanNode.External node) {
    return switch (node) {
      case PlanNode.Receive receive -> requireNonNull(mailboxesBySlice.get(receive.sliceId()));
      case PlanNode.Supplied supplied -> List.of(data.open(supplied));
      case PlanNode.CsvScan scan -> {
        List<Integer> instances = query.topology().processesOf(slice.id());
        yield List.of(
            CsvSource.open(scan, instances.indexOf(runner.process()), instances.size(), context));
      }
    };
  }

  @Override
  public WriteSink write(PlanNode.Write node, BatchSink downstream) {
    BatchSink store = data.sink((PlanNode.Insert) node, context);
    return () -> {
      BatchSink.Writer writer = store.open();
      return new Relay(downstream) {
        @Override
        public boolean accept(Batch batch) {
          return writer.accept(batch) && this.downstream.accept(batch);
        }

        @Override
        public void finish() {
          writer.finish();
          super.finish();
        }
      };
    };
  }
}
