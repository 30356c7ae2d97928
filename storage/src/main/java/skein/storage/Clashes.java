package skein.storage;

import com.google.common.collect.Iterables;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.plan.IndexSearch;
import skein.core.value.Datum;
import skein.engine.pipeline.Cancellation;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;
import skein.storage.index.Duplicates;
import skein.storage.index.Duplicates.Entry;
import skein.storage.index.IndexKey;
import skein.storage.index.RowIndex;
import skein.storage.index.Searchable;
import skein.storage.part.Layout;
import skein.storage.part.StoredGroup;
import skein.storage.part.StoredRows;
import skein.storage.rowid.RowIdSet;
import skein.storage.stash.StashRun;
import skein.storage.state.Draft;
import skein.storage.state.Pinned;
import skein.storage.state.Pinned.Uncommitted;

/// Finds rows with the same unique key among the latest rows of a table, those of all transactions
/// without an outcome, and some fresh ones.
final class Clashes {
  /// Up to this many fresh rows are looked up one by one; more are sorted first.
  private static final int FEW_ROWS = 1024;

  /// A key that two rows have, whatever other transactions go on to do.
  ///
  /// @param committedAt the last commit among the rows; 0 if all are the transaction's own
  record Duplicate(List<Datum> values, long committedAt) {
    String describe(IndexKey key) {
      List<Column> columns = key.columns();
      return "Key (%s)=(%s)"
          .formatted(
              columns.stream().map(Column::name).collect(Collectors.joining(", ")),
              IntStream.range(0, values.size())
                  .mapToObj(
                      at ->
                          ValueText.format(columns.get(at).type(), values.get(at), ZoneOffset.UTC))
                  .collect(Collectors.joining(", ")));
    }
  }

  /// @param writer null if the rows are committed, or the transaction's own
  private record Source(StoredRows rows, long timestamp, @Nullable Uncommitted writer) {}

  private final List<Source> sources = new ArrayList<>();
  private final int freshCount;
  private final List<RowIdSet> deleted = new ArrayList<>();
  private final List<Uncommitted> others = new ArrayList<>();
  private @Nullable Uncommitted holder;

  Clashes(Pinned table, String transaction, List<StoredRows> fresh) {
    freshCount = fresh.size();
    fresh.forEach(rows -> sources.add(new Source(rows, 0, null)));
    table
        .committed()
        .rows()
        .forEach(rows -> sources.add(new Source(rows.rows(), rows.timestamp(), null)));
    deleted.add(table.committed().deletes().all());
    for (Uncommitted writer : table.uncommitted()) {
      Draft draft = writer.draft();
      if (writer.transaction().equals(transaction)) {
        draft.rows().forEach(rows -> sources.add(new Source(rows, 0, null)));
        deleted.add(draft.deleted().all());
      } else {
        Iterables.concat(draft.rows(), draft.checking())
            .forEach(rows -> sources.add(new Source(rows, 0, writer)));
        others.add(writer);
      }
    }
  }

  /// Looks at the keys of the fresh rows, and throws the `refusal` of the first duplicate.
  ///
  /// @return a transaction on whose outcome it depends whether there is a duplicate; null if none
  @Nullable Uncommitted ofFreshRows(
      IndexKey key, Cancellation cancellation, Function<Duplicate, SqlError> refusal) {
    if (freshCount == 1
        && sources.getFirst().rows() instanceof StashRun run
        && run.rowCount() <= FEW_ROWS) {
      lookUp(run, key, refusal);
    } else {
      merge(freshCount, key, cancellation, refusal);
    }
    return holder;
  }

  /// As [#ofFreshRows], for the keys of all rows.
  @Nullable Uncommitted ofAllRows(
      IndexKey key, Cancellation cancellation, Function<Duplicate, SqlError> refusal) {
    merge(sources.size(), key, cancellation, refusal);
    return holder;
  }

  private void merge(
      int count, IndexKey key, Cancellation cancellation, Function<Duplicate, SqlError> refusal) {
    List<RowIndex> indexes = sources.stream().map(source -> source.rows().index(key)).toList();
    Duplicates.find(
        indexes.subList(0, count),
        indexes.subList(count, indexes.size()),
        cancellation,
        (values, rows) -> judge(values, rows, refusal));
  }

  private void lookUp(StashRun fresh, IndexKey key, Function<Duplicate, SqlError> refusal) {
    List<Searchable> indexes =
        sources.stream().map(source -> source.rows().searchable(key)).toList();
    StoredGroup group = fresh.groups().getFirst();
    var keys = new Batch(group.rowCount(), key.columns().stream().map(group::vector).toList());
    var rows = new ArrayList<Entry>();
    for (int row = 0; row < keys.rowCount(); row++) {
      List<Datum> values = keys.row(row).stream().flatMap(Stream::ofNullable).toList();
      if (values.size() == key.columns().size()) {
        rows.clear();
        var range = IndexSearch.Range.equalTo(values);
        for (int next = 0; next < indexes.size(); next++) {
          int source = next;
          indexes.get(source).search(range, position -> rows.add(Entry.at(source, position)));
        }
        if (rows.size() > 1) {
          judge(values, rows, refusal);
        }
      }
    }
  }

  private void judge(List<Datum> values, List<Entry> rows, Function<Duplicate, SqlError> refusal) {
    int certain = 0;
    long committedAt = 0;
    Uncommitted decider = null;
    List<Entry> left = withoutDeleted(rows);
    if (left.size() < 2) {
      return;
    }
    for (Entry entry : left) {
      Source source = sources.get(entry.index());
      StoredGroup group = groupOf(entry);
      long id = group.longAt(Column.ROW_ID, entry.row());
      Uncommitted changer = source.writer() != null ? source.writer() : deleter(id);
      if (changer != null) {
        decider = changer;
      } else {
        certain++;
        long stamp =
            group.layout().isStamped()
                ? group.longAt(Layout.COMMITTED_AT, entry.row())
                : source.timestamp();
        committedAt = Math.max(committedAt, stamp);
      }
    }
    if (certain > 1) {
      throw refusal.apply(new Duplicate(values, committedAt));
    }
    if (certain == 1 && holder == null) {
      holder = decider;
    }
  }

  /// A hot key has many old versions, so neighbors' ids are read together.
  private List<Entry> withoutDeleted(List<Entry> rows) {
    var left = new ArrayList<Entry>();
    for (int from = 0, to = 1; from < rows.size(); from = to++) {
      Entry first = rows.get(from);
      while (to < rows.size()
          && rows.get(to).index() == first.index()
          && rows.get(to).group() == first.group()) {
        to++;
      }
      long[] ids =
          groupOf(first)
              .longs(Column.ROW_ID, rows.subList(from, to).stream().mapToInt(Entry::row).toArray());
      for (int at = from; at < to; at++) {
        if (!isDeleted(ids[at - from])) {
          left.add(rows.get(at));
        }
      }
    }
    return left;
  }

  private StoredGroup groupOf(Entry entry) {
    return sources.get(entry.index()).rows().groups().get(entry.group());
  }

  private boolean isDeleted(long id) {
    for (RowIdSet ids : deleted) {
      if (ids.contains(id)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Uncommitted deleter(long id) {
    return others.stream()
        .filter(other -> other.draft().deleted().all().contains(id))
        .findFirst()
        .orElse(null);
  }
}
