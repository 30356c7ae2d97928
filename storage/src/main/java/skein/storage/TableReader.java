package skein.storage;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.engine.block.RowGroup;
import skein.storage.index.Candidates;
import skein.storage.index.IndexKey;
import skein.storage.read.Window;
import skein.storage.rowid.RowIdSet;
import skein.storage.rowid.RowMarks;
import skein.storage.state.Ledger;
import skein.storage.state.Pending;
import skein.storage.state.Pinned;
import skein.storage.state.Pinned.Uncommitted;

/// Works out which rows of a pinned table one reader sees.
final class TableReader {
  private final long tableId;
  private final Pinned table;
  private final Visibility visibility;
  private final List<RowGroup> groups = new ArrayList<>();
  private final Map<String, Boolean> outcomes = new HashMap<>();
  private final IdentityHashMap<IndexSearch.Key, IndexKey> keys = new IdentityHashMap<>();
  private final Map<RowMarks, RowIdSet> visibleDeletes = new HashMap<>();

  private TableReader(long tableId, Pinned table, Visibility visibility) {
    this.tableId = tableId;
    this.table = table;
    this.visibility = visibility;
  }

  static TableRead open(
      Ledger ledger, long tableId, Visibility visibility, @Nullable IndexSearch search) {
    record Read(List<RowGroup> rowGroups, Pinned table) implements TableRead {
      @Override
      public void close() {
        table.close();
      }
    }

    Predicate<Pending> mayMatter =
        other -> other.isPrepared() || other.name().equals(visibility.transaction());
    Pinned table = ledger.read(state -> new Pinned(state, tableId, mayMatter));
    try {
      if (visibility.snapshot() < table.floor()) {
        throw SqlError.of(SqlState.SNAPSHOT_TOO_OLD, "snapshot too old")
            .hint("Run the statement again.");
      }
      var reader = new TableReader(tableId, table, visibility);
      if (search == null) {
        reader.scan();
      } else {
        reader.search(search);
      }
      return new Read(reader.groups, table);
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }

  private void scan() {
    List<Window> windows = committedWindows();
    RowIdSet deleted = committedDeletes();
    for (Uncommitted writer : table.uncommitted()) {
      if (writer.draft().writes() && sees(writer)) {
        windows.addAll(windows(writer));
        deleted = deleted.plus(deletes(writer));
      }
    }
    for (Window window : windows) {
      window.scan(tableId, deleted, groups);
    }
  }

  /// Asks for the outcome of a transaction only if it added or deleted a row that was found.
  private void search(IndexSearch search) {
    for (Window window : committedWindows()) {
      window.pick(tableId, candidates(window, search), this::isDeleted, groups);
    }
    for (Uncommitted writer : table.uncommitted()) {
      for (Window window : windows(writer)) {
        Candidates candidates = candidates(window, search);
        if (!candidates.isEmpty() && sees(writer)) {
          window.pick(tableId, candidates, this::isDeleted, groups);
        }
      }
    }
  }

  private Candidates candidates(Window window, IndexSearch search) {
    return Candidates.of(
        search,
        key ->
            window
                .rows()
                .searchable(
                    keys.computeIfAbsent(key, _ -> new IndexKey(key.hashed(), key.columns()))));
  }

  private boolean isDeleted(long id) {
    if (table.committed().deletes().all().contains(id)) {
      return committedDeletes().contains(id);
    }
    for (Uncommitted writer : table.uncommitted()) {
      if (writer.draft().deleted().all().contains(id)) {
        return sees(writer) && deletes(writer).contains(id);
      }
    }
    return false;
  }

  private List<Window> committedWindows() {
    var windows = new ArrayList<Window>();
    table
        .committed()
        .rows()
        .forEach(rows -> Window.at(rows, visibility.snapshot()).ifPresent(windows::add));
    return windows;
  }

  private List<Window> windows(Uncommitted writer) {
    long limit = isOwn(writer) ? writer.draft().firstRowId(visibility.command()) : Long.MAX_VALUE;
    return Lists.transform(writer.draft().rows(), rows -> new Window(rows, Long.MAX_VALUE, limit));
  }

  private RowIdSet committedDeletes() {
    return visibleDeletes.computeIfAbsent(
        table.committed().deletes(), marks -> marks.at(visibility.snapshot()));
  }

  private RowIdSet deletes(Uncommitted writer) {
    long lastCommand = isOwn(writer) ? visibility.command() - 1L : Long.MAX_VALUE;
    return visibleDeletes.computeIfAbsent(writer.draft().deleted(), marks -> marks.at(lastCommand));
  }

  private boolean sees(Uncommitted writer) {
    return isOwn(writer)
        || outcomes.computeIfAbsent(writer.transaction(), visibility.isCommitted()::test);
  }

  private boolean isOwn(Uncommitted writer) {
    return writer.transaction().equals(visibility.transaction());
  }
}
