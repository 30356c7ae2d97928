package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import skein.core.plan.IndexSearch;
import skein.core.plan.PlanNode;
import skein.engine.block.RowGroup;
import skein.engine.fragment.WriteSink;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.segment.client.Command;
import skein.segment.client.Request;
import skein.segment.lock.Waits;
import skein.segment.slice.LocalData;
import skein.storage.TableRead;
import skein.storage.Visibility;

/// One query's reads and writes in a segment. Closing it lets go of the files that it read.
public final class ShardAccess implements LocalData, AutoCloseable {
  private final Shards shards;
  private final Participant participant;
  private final Visibility visibility;
  private final @Nullable WriteScope writes;
  private final Queue<TableRead> reads = new ConcurrentLinkedQueue<>();
  private final Map<String, Boolean> committed = new ConcurrentHashMap<>();

  public ShardAccess(
      int segment, Shards shards, Participant participant, Waits waits, Request.Run run) {
    this.shards = shards;
    this.participant = participant;
    Command command = run.command();
    if (command != null) {
      participant.checkNotEnded(command.transaction());
    }
    long snapshot = run.query().snapshot();
    visibility =
        command == null
            ? Visibility.at(snapshot, this::isCommitted)
            : new Visibility(snapshot, command.transaction(), command.number(), this::isCommitted);
    writes =
        command != null && run.mayWrite()
            ? new WriteScope(
                participant.join(command.transaction()), command, run.query(), waits, segment)
            : null;
  }

  @Override
  public List<RowGroup> rowGroups(PlanNode.Scan scan, @Nullable IndexSearch search) {
    var groups = new ArrayList<RowGroup>();
    for (long leafId : scan.leafIds()) {
      for (Shards.Local shard : shards.holding(scan.replicated())) {
        TableRead read = shard.store().read(leafId, visibility, search);
        reads.add(read);
        groups.addAll(read.rowGroups());
      }
    }
    shards.checkSnapshot(visibility.snapshot());
    return groups;
  }

  private boolean isCommitted(String prepared) {
    return committed.computeIfAbsent(
        prepared, _ -> participant.isCommitted(prepared, visibility.snapshot()));
  }

  @Override
  public WriteSink write(
      PlanNode.Write node, QueryContext context, BatchSink downstream, @Nullable BatchSink copies) {
    WriteScope scope = requireNonNull(writes);
    return switch (node) {
      case PlanNode.Insert insert ->
          new InsertSink(
              insert, shards.holding(insert.target()), scope, context, downstream, copies);
      case PlanNode.Claim claim -> new ClaimSink(claim, shards, scope, context, downstream, copies);
    };
  }

  /// How many rows the query has inserted and deleted, by the id of their table.
  public Map<Long, Long> writtenRows() {
    return writes == null ? Map.of() : writes.writtenRows();
  }

  @Override
  public void close() {
    reads.forEach(TableRead::close);
  }
}
