package skein.storage.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import skein.storage.log.LogRecord;
import skein.storage.log.LogRecord.Abort;
import skein.storage.log.LogRecord.Commit;
import skein.storage.log.LogRecord.CommittedPart;
import skein.storage.log.LogRecord.Contents;
import skein.storage.log.LogRecord.Counters;
import skein.storage.log.LogRecord.DropTable;
import skein.storage.log.LogRecord.ObjectDeleted;
import skein.storage.log.LogRecord.Prepare;
import skein.storage.log.LogRecord.Replace;
import skein.storage.log.LogRecord.StrayObject;
import skein.storage.part.ColdObject;
import skein.storage.part.Committed;
import skein.storage.part.Part;
import skein.storage.part.PartDirectory;
import skein.storage.rowid.RowIdSet;
import skein.storage.rowid.RowMarks;
import skein.storage.stash.StashedRows;

/// The sum of a shard's log, and its open transactions. The [Ledger] guards it.
public final class ShardState {
  private final PartDirectory directory;
  private final Map<Long, TableState> tables = new TreeMap<>();
  private final Map<String, Pending> pending = new LinkedHashMap<>();
  private final Set<String> strayObjects = new LinkedHashSet<>();
  private long highestTimestamp;
  private long floor;
  private long stashBytes;

  ShardState(PartDirectory directory) {
    this.directory = directory;
  }

  public TableState table(long tableId) {
    return tables.getOrDefault(tableId, TableState.EMPTY);
  }

  /// The tables that have rows, in the order of their ids.
  public Map<Long, TableState> tables() {
    return Collections.unmodifiableMap(tables);
  }

  /// The transactions that have no outcome yet.
  public Collection<Pending> pending() {
    return Collections.unmodifiableCollection(pending.values());
  }

  public boolean isPending(Pending transaction) {
    return pending.get(transaction.name()) == transaction;
  }

  public Pending begin(String transaction) {
    return pending.computeIfAbsent(transaction, Pending::new);
  }

  /// Ends a transaction that the log does not know, and returns its parts.
  public List<Part> forget(String transaction) {
    return requireNonNull(pending.remove(transaction)).drafts().values().stream()
        .flatMap(draft -> draft.parts().stream())
        .toList();
  }

  /// The cold objects that may exist though no part names them.
  public List<String> strayObjects() {
    return List.copyOf(strayObjects);
  }

  public long highestTimestamp() {
    return highestTimestamp;
  }

  /// No read may have a snapshot below this. It reaches the log with the first change that rests on
  /// it.
  public long floor() {
    return floor;
  }

  /// Returns the tables in which more deleted rows are now seen by nobody.
  public List<Long> advanceFloor(long timestamp) {
    floor = Math.max(floor, timestamp);
    var settled = new ArrayList<Long>();
    for (Map.Entry<Long, TableState> table : tables.entrySet()) {
      if (table.getValue().deletes().settlesAt(floor)) {
        table.setValue(table.getValue().settle(floor));
        settled.add(table.getKey());
      }
    }
    return settled;
  }

  /// The memory of all committed stashed rows.
  public long stashBytes() {
    return stashBytes;
  }

  /// @param retired gets the parts that this state gives up, to release once the record is durable
  void apply(LogRecord record, List<Part> retired) {
    switch (record) {
      case Counters counters -> {
        directory.reserveId(counters.lastId());
        directory.rowIds().skipTo(counters.nextRowId());
        highestTimestamp = counters.highestTimestamp();
        floor = counters.floor();
      }
      case Contents(long tableId, var parts, var stash, byte[] deletes) ->
          put(
              tableId,
              new TableState(
                  open(parts),
                  stash.stream().map(StashedRows::toRun).toList(),
                  RowMarks.fromBytes(deletes)));
      case Prepare prepare -> prepare(prepare);
      case Commit(String transaction, long timestamp) -> {
        requireNonNull(pending.remove(transaction))
            .drafts()
            .forEach(
                (tableId, draft) ->
                    put(tableId, table(tableId).plus(draft, timestamp).settle(floor)));
        highestTimestamp = Math.max(highestTimestamp, timestamp);
      }
      case Abort(String transaction) -> retired.addAll(forget(transaction));
      case Replace replace -> replace(replace, retired);
      case DropTable(long tableId) -> {
        retire(table(tableId), _ -> true, retired);
        put(tableId, TableState.EMPTY);
      }
      case StrayObject(String location) -> strayObjects.add(location);
      case ObjectDeleted(String location) -> strayObjects.remove(location);
    }
  }

  /// A transaction that is open has the drafts that its record was made of.
  private void prepare(Prepare record) {
    boolean isReplayed = !pending.containsKey(record.transaction());
    Pending transaction = begin(record.transaction());
    if (isReplayed) {
      record
          .changes()
          .forEach(change -> transaction.edit(change.tableId(), _ -> Draft.of(change, directory)));
      directory.rowIds().skipTo(record.nextRowId());
    }
    transaction.preparedBy(record);
  }

  private void replace(Replace record, List<Part> retired) {
    TableState table = table(record.tableId());
    Set<Long> removed = new HashSet<>(record.removedParts());
    retire(table, part -> removed.contains(part.id()), retired);
    put(
        record.tableId(),
        table.replace(
            removed,
            record.removedStashRows(),
            open(record.added()),
            RowIdSet.fromBytes(record.purged())));
    floor = Math.max(floor, record.floor());
  }

  /// Records that rebuild this state from nothing.
  List<LogRecord> checkpoint() {
    var records = new ArrayList<LogRecord>();
    records.add(
        new Counters(directory.lastId(), directory.rowIds().next(), highestTimestamp, floor));
    tables.forEach(
        (tableId, table) ->
            records.add(
                new Contents(
                    tableId,
                    table.parts().stream()
                        .map(part -> new CommittedPart(part.rows().file(), part.timestamp()))
                        .toList(),
                    // Encoded when they are written, with no lock held.
                    Lists.transform(table.stash(), StashedRows::of),
                    table.deletes().toBytes())));
    pending.values().forEach(open -> Optional.ofNullable(open.prepare()).ifPresent(records::add));
    strayObjects.forEach(location -> records.add(new StrayObject(location)));
    return records;
  }

  private List<Committed<Part>> open(List<CommittedPart> parts) {
    var opened = new ArrayList<Committed<Part>>();
    for (CommittedPart part : parts) {
      ColdObject cold = part.file().cold();
      if (cold != null) {
        strayObjects.remove(cold.location());
      }
      opened.add(new Committed<>(directory.open(part.file()), part.timestamp()));
    }
    return opened;
  }

  private void retire(TableState table, Predicate<Part> isRemoved, List<Part> retired) {
    for (Part part : table.parts().stream().map(Committed::rows).filter(isRemoved).toList()) {
      retired.add(part);
      ColdObject cold = part.file().cold();
      if (cold != null) {
        strayObjects.add(cold.location());
      }
    }
  }

  private void put(long tableId, TableState table) {
    stashBytes += table.stashBytes() - table(tableId).stashBytes();
    if (table.isEmpty()) {
      tables.remove(tableId);
    } else {
      tables.put(tableId, table);
    }
  }
}
