package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.Index;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.engine.block.RowGroup;
import skein.engine.memory.MemoryAccount;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Test tables, whose other columns follow from the first, so that a list of ids describes one.
final class Rows {
  static final Column ID = new Column(1, "id", SqlType.BIGINT, true, null);
  static final Column NAME = new Column(2, "name", SqlType.TEXT, false, null);
  static final List<Column> COLUMNS = List.of(ID, NAME);

  static final Index KEY =
      new Index("t_pkey", Index.Kind.PRIMARY_KEY, false, List.of(ID.id()), false);
  static final IndexSearch.Key BY_ID = new IndexSearch.Key(KEY.name(), false, List.of(ID));

  /// For background work on tables that are still being written.
  static final Duration NEVER = Duration.ofDays(1);

  static final LockWait.Waiter NO_WAITS =
      wait -> {
        throw SqlError.of(SqlState.LOCK_NOT_AVAILABLE, "held by %s", wait.holder());
      };

  private Rows() {}

  static Table table(long id) {
    return table(id, COLUMNS, List.of(), Compression.LOW);
  }

  /// Its ids are unique.
  static Table keyedTable(long id) {
    return table(id).edit().indexes(List.of(KEY)).build();
  }

  static Table sortedTable(long id) {
    return table(id, COLUMNS, List.of(NAME.id(), ID.id()), Compression.MIDDLE);
  }

  static Table table(
      long id, List<Column> columns, List<Integer> sortKey, Compression compression) {
    var name = new QualifiedName("public", "t" + id);
    return new Table(
        id, name, columns, new Distribution.Randomly(), null, null, sortKey, compression, null);
  }

  static @Nullable Datum name(long id) {
    return id % 11 == 0 ? null : Datum.of("name " + id * 7 % 13);
  }

  static List<Long> ids(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  static Batch batch(List<Long> ids) {
    List<List<@Nullable Datum>> rows =
        ids.stream().map(id -> Arrays.<@Nullable Datum>asList(Datum.of(id), name(id))).toList();
    return Batch.ofRows(List.of(ID.type(), NAME.type()), rows);
  }

  static MemoryAccount memory() {
    return new MemoryBudget(1L << 30).openAccount();
  }

  /// Begins the transaction if need be, and inserts one batch in its first command.
  static void write(ShardStore shard, String transaction, Table table, Batch batch) {
    write(shard.begin(transaction), 0, table, batch);
  }

  static void write(ShardTransaction transaction, int command, Table table, Batch batch) {
    complete(start(transaction, command, table, batch));
  }

  /// An insertion that is ready to be completed.
  static Insertion start(ShardTransaction transaction, int command, Table table, Batch batch) {
    Insertion insertion = transaction.insert(table, command);
    Insertion.Writer writer = insertion.writer(memory());
    writer.write(batch);
    writer.finish();
    return insertion;
  }

  static void complete(Insertion insertion) {
    insertion.complete(Long.MAX_VALUE, List.of(), NO_WAITS, new Cancellation());
  }

  static void insert(ShardStore shard, Table table, Batch batch, long timestamp) {
    String transaction = "t" + timestamp;
    write(shard, transaction, table, batch);
    shard.prepare(transaction);
    shard.commit(transaction, timestamp);
    shard.sync();
  }

  static void insert(ShardStore shard, Table table, long from, long to, long timestamp) {
    insert(shard, table, batch(ids(from, to)), timestamp);
  }

  static List<Long> scan(ShardStore shard, Table table, long snapshot) {
    try (TableRead read = shard.read(table.id(), Visibility.at(snapshot, _ -> false), null)) {
      return scan(read.rowGroups());
    }
  }

  /// The row id of each visible row, by its id.
  static Map<Long, Long> rowIds(ShardStore shard, Table table, Visibility visibility) {
    try (TableRead read = shard.read(table.id(), visibility, null)) {
      return rows(read.rowGroups(), List.of(ID, Column.ROW_ID)).stream()
          .collect(Collectors.toMap(row -> row.getFirst().asLong(), row -> row.getLast().asLong()));
    }
  }

  static List<RowClaim.Outcome> claim(
      ShardTransaction transaction, RowClaim claim, Collection<Long> rowIds) {
    var outcomes = new RowClaim.Outcome[rowIds.size()];
    transaction.claim(claim, Longs.toArray(rowIds), rowIds.size(), outcomes);
    return List.of(outcomes);
  }

  /// The ids in order, after checking the other column against them.
  static List<Long> scan(List<RowGroup> groups) {
    var ids = new ArrayList<Long>();
    for (List<@Nullable Datum> row : rows(groups, COLUMNS)) {
      long id = row.getFirst().asLong();
      if (!Objects.equals(row.getLast(), name(id))) {
        throw new AssertionError("wrong row " + row);
      }
      ids.add(id);
    }
    return ids;
  }

  /// All rows in order, after checking them against their groups' bounds.
  static List<List<@Nullable Datum>> rows(List<RowGroup> groups, List<Column> columns) {
    var rows = new ArrayList<List<@Nullable Datum>>();
    for (RowGroup group : groups) {
      assertThat(group.rowCount()).isBetween(1, RowGroup.MAX_ROWS);
      group.prefetch(columns);
      var batch =
          new Batch(
              group.rowCount(), columns.stream().map(column -> checked(group, column)).toList());
      long[] live = group.liveRows();
      (live == null ? IntStream.range(0, group.rowCount()) : BitSet.valueOf(live).stream())
          .forEach(row -> rows.add(batch.row(row)));
    }
    return rows;
  }

  private static Vector checked(RowGroup group, Column column) {
    Vector values = group.read(column).toVector();
    RowGroup.Bounds bounds = group.bounds(column);
    if (bounds != null) {
      TypeKind kind = column.type().kind();
      int nullCount = 0;
      for (int row = 0; row < group.rowCount(); row++) {
        Datum value = values.get(row);
        if (value == null) {
          nullCount++;
        } else if ((bounds.min() != null && ValueOrder.compare(kind, value, bounds.min()) < 0)
            || (bounds.max() != null && ValueOrder.compare(kind, value, bounds.max()) > 0)) {
          throw new AssertionError(value + " is outside " + bounds);
        }
      }
      assertThat(bounds.nullCount()).isEqualTo(nullCount);
    }
    return values;
  }

  static void assertFails(SqlState state, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SqlError.class, error -> assertThat(error.state()).as("%s", error).isEqualTo(state));
  }
}
