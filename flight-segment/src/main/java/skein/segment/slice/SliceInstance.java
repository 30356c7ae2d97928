package skein.segment.slice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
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
import skein.core.type.SqlType;
import skein.engine.block.RowGroup;
import skein.engine.fragment.Fragment;
import skein.engine.fragment.FragmentHost;
import skein.engine.fragment.WriteSink;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.federation.csv.CsvSource;
import skein.segment.client.QuerySpec;
import skein.segment.client.Topology;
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

  private final List<PlanNode> nodes;
  private final IdentityHashMap<PlanNode, MotionSink> feeds = new IdentityHashMap<>();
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
    this.nodes = slice.root().preorder();
    this.data = data;
    this.context = context;
  }

  /// Returns nothing if the slice was stopped because nobody wanted more of its rows.
  Optional<SliceMetrics> run(BatchSink result, Cancellation queryCancellation) {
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
      openFeeds();
      return Optional.of(
          slice.motion() instanceof Slice.Motion.Result
              ? new SliceMetrics(slice.id(), runInto(result), 0)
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
    for (PlanNode node : nodes) {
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

  private void openFeeds() {
    for (Topology.Feed feed : query.topology().feeds()) {
      if (feed.slice() == slice.id()) {
        feeds.put(
            nodes.get(feed.node()), send(feed.id(), feed.types(), new Slice.Motion.Broadcast()));
      }
    }
  }

  private MotionSink send(int sliceId, List<SqlType> types, Slice.Motion motion) {
    var receivers = new ArrayList<MotionChannel>();
    for (int receiver : query.topology().receiversOf(sliceId)) {
      var id = new MotionId(query.id(), sliceId, runner.process(), receiver);
      MotionChannel channel = runner.publish(query, id, types);
      context.cancellation().onCancel(channel::fail);
      receivers.add(channel);
    }
    return new MotionSink(motion, types, receivers, query.shardMap(), context);
  }

  private SliceMetrics runIntoMotion() {
    MotionSink sink = send(slice.id(), slice.root().types(), slice.motion());
    boolean changesRows =
        nodes.stream()
            .anyMatch(node -> node instanceof PlanNode.Write write && write.changesRows());
    if (!query.measured() && !changesRows) {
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
    feeds.values().forEach(MotionSink::end);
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
    return data.rowGroups(scan, search);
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
    return data.write(node, context, downstream, feeds.get(node));
  }
}
