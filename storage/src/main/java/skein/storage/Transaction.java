package skein.storage;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.block.RowGroup;
import skein.engine.memory.MemoryAccount;
import skein.engine.vector.Batch;
import skein.storage.log.LogRecord.Addition;
import skein.storage.log.LogRecord.Prepare;
import skein.storage.part.Layout;
import skein.storage.part.PartSeries;
import skein.storage.stash.StashedRows;
import skein.storage.state.Ledger;
import skein.storage.state.ShardState;

/// A transaction from its beginning until it is prepared, when the ledger takes over its rows.
final class Transaction {
  /// What the transaction writes to one table.
  record Target(long tableId, Layout layout, PartSeries parts, List<StashedRows> stashed) {}

  private record TargetKey(long tableId, Layout layout) {}

  private final String id;
  private final Ledger ledger;
  private final WriteMemory memory;
  private final Thresholds thresholds;
  private final Map<TargetKey, Target> targets = new LinkedHashMap<>();
  private int openWriters;
  private long stashedBytes;
  private boolean isPrepared;
  private volatile @Nullable SqlError endedBy;

  Transaction(String id, Ledger ledger, WriteMemory memory, Thresholds thresholds) {
    this.id = id;
    this.ledger = ledger;
    this.memory = memory;
    this.thresholds = thresholds;
  }

  static SqlError notOpen(String id) {
    return SqlError.of(
            SqlState.SERIALIZATION_FAILURE, "transaction %s is not open on this shard", id)
        .hint("It was aborted, or the segment restarted. Run it again.");
  }

  /// Throws the reason if no more rows can be written.
  void checkOpen() {
    SqlError reason = endedBy;
    if (reason != null) {
      throw SqlError.of(reason.report());
    }
  }

  synchronized ShardWriter openWriter(MemoryAccount account) {
    checkOpen();
    openWriters++;
    memory.addWriters(1);
    return new BufferingWriter(this, memory, account.reservation());
  }

  synchronized void writerFinished() {
    checkOpen();
    openWriters--;
    memory.addWriters(-1);
  }

  synchronized Target target(Table table) {
    checkOpen();
    Layout layout = Layout.of(table);
    return targets.computeIfAbsent(
        new TargetKey(table.id(), layout),
        _ ->
            new Target(
                table.id(), layout, new PartSeries(ledger.parts(), layout), new ArrayList<>()));
  }

  /// Takes a writer's last rows for a table. They are stashed if they are few and all there is.
  void writeLast(Target target, Batch rows) {
    if (!tryStash(target, rows)) {
      target.parts().write(rows);
    }
  }

  private synchronized boolean tryStash(Target target, Batch rows) {
    checkOpen();
    long bytes = rows.sizeBytes();
    boolean fits =
        target.parts().isEmpty()
            && rows.rowCount() <= RowGroup.MAX_ROWS
            && bytes <= thresholds.chunkBytes()
            && stashedBytes + bytes <= thresholds.transactionStashBytes()
            && ledger.read(ShardState::stashBytes) < thresholds.shardStashBytes();
    if (fits) {
      stashedBytes += bytes;
      target.stashed().add(StashedRows.of(ledger.parts().newId(), target.layout(), rows));
    }
    return fits;
  }

  synchronized void prepare() {
    if (isPrepared) {
      return;
    }
    checkOpen();
    try {
      checkState(openWriters == 0, "transaction %s has writers that have not finished", id);
      var additions = new ArrayList<Addition>();
      for (Target target : targets.values()) {
        additions.add(new Addition(target.tableId(), target.parts().finish(), target.stashed()));
      }
      if (additions.stream().anyMatch(addition -> !addition.parts().isEmpty())) {
        ledger.parts().directory().sync();
      }
      ledger.record(new Prepare(id, additions));
    } catch (RuntimeException | Error e) {
      throw discard(SqlError.from(e));
    }
    isPrepared = true;
    endedBy = notOpen(id);
  }

  /// Deletes what was written, unless the transaction has ended already, and returns why it ended.
  /// Writers that are still running fail for the same reason.
  synchronized SqlError discard(SqlError reason) {
    SqlError earlier = endedBy;
    if (earlier != null) {
      return SqlError.of(earlier.report());
    }
    endedBy = reason;
    memory.addWriters(-openWriters);
    targets.values().forEach(target -> target.parts().discard());
    targets.clear();
    return reason;
  }
}
