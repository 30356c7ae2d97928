package skein.storage.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import skein.storage.log.LogRecord;
import skein.storage.log.LogRecord.Abort;
import skein.storage.log.LogRecord.Addition;
import skein.storage.log.LogRecord.Commit;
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
import skein.storage.part.PartFile;
import skein.storage.stash.Chunk;

/// The sum of a shard's log. The [Ledger] guards it.
public final class ShardState {
  private final PartDirectory directory;
  private final Map<Long, TableState> tables = new TreeMap<>();
  private final Map<String, List<NewRows>> prepared = new LinkedHashMap<>();
  private final Set<String> strayObjects = new LinkedHashSet<>();
  private long highestTimestamp;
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

  /// The rows of each transaction that has no outcome yet.
  public Map<String, List<NewRows>> prepared() {
    return Collections.unmodifiableMap(prepared);
  }

  /// The cold objects that may exist though no part names them.
  public List<String> strayObjects() {
    return List.copyOf(strayObjects);
  }

  public long highestTimestamp() {
    return highestTimestamp;
  }

  /// The memory of all committed chunks.
  public long stashBytes() {
    return stashBytes;
  }

  Stream<Part> parts() {
    return Stream.concat(
        tables.values().stream().flatMap(table -> table.parts().stream()).map(Committed::rows),
        prepared.values().stream().flatMap(List::stream).flatMap(rows -> rows.parts().stream()));
  }

  /// @param retired gets the parts that this state gives up, to release once the record is durable
  void apply(LogRecord record, List<Part> retired) {
    switch (record) {
      case Counters(long lastId, long timestamp) -> {
        directory.reserveId(lastId);
        highestTimestamp = timestamp;
      }
      case Prepare(String transaction, List<Addition> additions) ->
          prepared.put(transaction, additions.stream().map(this::open).toList());
      case Commit(String transaction, long timestamp) -> {
        for (NewRows rows : requireNonNull(prepared.remove(transaction))) {
          put(rows.tableId(), table(rows.tableId()).replace(Set.of(), rows, timestamp));
        }
        highestTimestamp = Math.max(highestTimestamp, timestamp);
      }
      case Abort(String transaction) ->
          requireNonNull(prepared.remove(transaction))
              .forEach(rows -> retired.addAll(rows.parts()));
      case Replace(List<Long> ids, Addition added, long timestamp) -> {
        TableState table = table(added.tableId());
        Set<Long> removed = new HashSet<>(ids);
        if (!removed.isEmpty()) {
          retire(table, part -> removed.contains(part.id()), retired);
        }
        put(added.tableId(), table.replace(removed, open(added), timestamp));
      }
      case DropTable(long tableId) -> {
        retire(table(tableId), _ -> true, retired);
        put(tableId, TableState.EMPTY);
      }
      case StrayObject(String location) -> strayObjects.add(location);
      case ObjectDeleted(String location) -> strayObjects.remove(location);
    }
  }

  /// Records that rebuild this state from nothing.
  List<LogRecord> checkpoint() {
    var records = new ArrayList<LogRecord>();
    records.add(new Counters(directory.lastId(), highestTimestamp));
    tables.forEach(
        (tableId, table) -> {
          for (Committed<Part> part : table.parts()) {
            var added = new Addition(tableId, List.of(part.rows().file()), List.of());
            records.add(new Replace(List.of(), added, part.timestamp()));
          }
          for (Committed<Chunk> chunk : table.stash()) {
            var added = new Addition(tableId, List.of(), List.of(chunk.rows().stored()));
            records.add(new Replace(List.of(), added, chunk.timestamp()));
          }
        });
    prepared.forEach(
        (transaction, rows) ->
            records.add(new Prepare(transaction, rows.stream().map(NewRows::toAddition).toList())));
    strayObjects.forEach(location -> records.add(new StrayObject(location)));
    return records;
  }

  private NewRows open(Addition addition) {
    for (PartFile file : addition.parts()) {
      if (file.cold() != null) {
        strayObjects.remove(file.cold().location());
      }
    }
    return NewRows.open(addition, directory);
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
