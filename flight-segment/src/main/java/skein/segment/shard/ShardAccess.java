package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.segment.client.Command;
import skein.segment.client.QuerySpec;
import skein.segment.slice.LocalData;
import skein.storage.TableRead;

/// One query's reads and writes in a segment. Closing it lets go of the files that it read.
public final class ShardAccess implements LocalData, AutoCloseable {
  private final Shards shards;
  private final Participant participant;
  private final QuerySpec query;
  private final @Nullable Command command;
  private final Queue<TableRead> reads = new ConcurrentLinkedQueue<>();
  private final Map<String, Boolean> committed = new ConcurrentHashMap<>();
  private final Map<Long, Long> writtenRows = new ConcurrentHashMap<>();

  public ShardAccess(
      Shards shards, Participant participant, QuerySpec query, @Nullable Command command) {
    this.shards = shards;
    this.participant = participant;
    this.query = query;
    this.command = command;
  }

  @Override
  public List<RowGroup> rowGroups(PlanNode.Scan scan) {
    var groups = new ArrayList<RowGroup>();
    for (long leafId : scan.leafIds()) {
      for (Shards.Local shard : shards.holding(scan.replicated())) {
        TableRead read = shard.store().read(leafId, query.snapshot(), this::isCommitted);
        reads.add(read);
        groups.addAll(read.rowGroups());
      }
    }
    shards.checkSnapshot(query.snapshot());
    return groups;
  }

  private boolean isCommitted(String prepared) {
    return committed.computeIfAbsent(
        prepared, _ -> participant.isCommitted(prepared, query.snapshot()));
  }

  @Override
  public BatchSink sink(PlanNode.Insert insert, QueryContext context) {
    String name = requireNonNull(command).transaction();
    return new InsertSink(
        insert,
        shards.holding(insert.target()),
        query.shardMap().shardCount(),
        store -> {
          participant.join(name).in(store);
          return store.writer(name, context.memory());
        },
        writtenRows,
        context);
  }

  public Map<Long, Long> writtenRows() {
    return writtenRows;
  }

  @Override
  public void close() {
    reads.forEach(TableRead::close);
  }
}
