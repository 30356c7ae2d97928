package skein.storage.rewrite;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.storage.index.IndexKey;
import skein.storage.part.Layout;

/// What a shard has heard of its tables' definitions since it was opened. It only saves work and
/// space: an index that is missing is built when it is needed. Any thread may call.
public final class Definitions {
  private final Map<Long, Table> latest = new ConcurrentHashMap<>();
  private final Map<Long, IntPredicate> droppedColumns = new ConcurrentHashMap<>();

  /// Tells of the definition that a committed write had.
  public void saw(Table table) {
    latest.put(table.id(), table);
  }

  /// @param definitions all that a snapshot may still name of one table, the newest last
  public void retain(List<Table> definitions) {
    Set<Integer> kept =
        definitions.stream()
            .flatMap(table -> table.columns().stream())
            .map(Column::id)
            .collect(Collectors.toSet());
    // A higher id is that of a column which was added since.
    int lastId = definitions.stream().mapToInt(Table::lastColumnId).max().orElseThrow();
    droppedColumns.put(definitions.getLast().id(), id -> id <= lastId && !kept.contains(id));
    saw(definitions.getLast());
  }

  public void forget(long tableId) {
    latest.remove(tableId);
    droppedColumns.remove(tableId);
  }

  List<IndexKey> indexes(long tableId) {
    Table table = latest.get(tableId);
    return table == null ? List.of() : IndexKey.allOf(table);
  }

  /// `layout` with stamps, and without the columns that nobody can read any more.
  Layout forRewrite(long tableId, Layout layout) {
    return layout.without(droppedColumns.getOrDefault(tableId, _ -> false)).stamped();
  }
}
