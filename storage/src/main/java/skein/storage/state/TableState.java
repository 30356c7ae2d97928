package skein.storage.state;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.TableStatistics;
import skein.engine.block.RowGroup;
import skein.engine.hash.StatisticsMerge;
import skein.storage.part.Committed;
import skein.storage.part.Part;
import skein.storage.part.StoredRows;
import skein.storage.stash.Chunk;
import skein.storage.stash.StashGroup;

/// The committed rows of one table. It is immutable, so a reader uses it with no lock held.
public final class TableState {
  static final TableState EMPTY = new TableState(List.of(), List.of());

  private final List<Committed<Part>> parts;
  private final List<Committed<Chunk>> stash;
  private final long stashRows;
  private final long stashBytes;
  private final long timestamp;
  private final Supplier<List<RowGroup>> allRowGroups;
  private final Supplier<TableStatistics> statistics;

  private TableState(List<Committed<Part>> parts, List<Committed<Chunk>> stash) {
    this.parts = parts;
    this.stash = stash;
    stashRows = stash.stream().mapToLong(chunk -> chunk.rows().rowCount()).sum();
    stashBytes = stash.stream().mapToLong(chunk -> chunk.rows().sizeBytes()).sum();
    timestamp =
        Stream.concat(parts.stream(), stash.stream())
            .mapToLong(Committed::timestamp)
            .max()
            .orElse(0);
    allRowGroups = Suppliers.memoize(() -> collectRowGroups(Long.MAX_VALUE));
    statistics = Suppliers.memoize(this::collectStatistics);
  }

  public List<Committed<Part>> parts() {
    return parts;
  }

  public List<Committed<Chunk>> stash() {
    return stash;
  }

  public long stashRows() {
    return stashRows;
  }

  public long stashBytes() {
    return stashBytes;
  }

  public boolean isEmpty() {
    return parts.isEmpty() && stash.isEmpty();
  }

  /// Whether every one of the parts and chunks is still here.
  public boolean holds(List<Long> ids) {
    return Stream.concat(parts.stream(), stash.stream())
        .map(committed -> committed.rows().id())
        .collect(Collectors.toSet())
        .containsAll(ids);
  }

  /// The parts must be pinned.
  public List<RowGroup> rowGroupsAt(long snapshot) {
    return snapshot >= timestamp ? allRowGroups.get() : collectRowGroups(snapshot);
  }

  /// The parts must be pinned.
  public TableStatistics statistics() {
    return statistics.get();
  }

  /// The added parts take the place of the first that is removed, so that rows keep their order.
  TableState replace(Set<Long> removed, NewRows added, long committedAt) {
    return new TableState(
        replace(parts, removed, added.parts(), committedAt),
        replace(stash, removed, added.chunks(), committedAt));
  }

  private static <T extends StoredRows> List<Committed<T>> replace(
      List<Committed<T>> old, Set<Long> removed, List<T> added, long timestamp) {
    int place = 0;
    while (place < old.size() && !removed.contains(old.get(place).rows().id())) {
      place++;
    }
    var replaced = new ArrayList<>(old);
    replaced.subList(place, old.size()).removeIf(each -> removed.contains(each.rows().id()));
    replaced.addAll(place, added.stream().map(rows -> new Committed<>(rows, timestamp)).toList());
    return Collections.unmodifiableList(replaced);
  }

  private List<RowGroup> collectRowGroups(long snapshot) {
    var groups = ImmutableList.<RowGroup>builder();
    for (Committed<Part> part : parts) {
      groups.addAll(
          part.timestamp() <= snapshot
              ? part.rows().rowGroups()
              : part.rows().rowGroupsAt(snapshot));
    }
    return groups.addAll(stashGroups(snapshot)).build();
  }

  private List<StashGroup> stashGroups(long snapshot) {
    return StashGroup.of(
        stash.stream()
            .filter(chunk -> chunk.timestamp() <= snapshot)
            .map(Committed::rows)
            .toList());
  }

  private TableStatistics collectStatistics() {
    if (isEmpty()) {
      return TableStatistics.EMPTY;
    }
    StoredRows newest = stash.isEmpty() ? parts.getLast().rows() : stash.getLast().rows();
    List<Column> columns = newest.layout().columns();
    return Stream.concat(
            parts.stream().map(part -> part.rows().statistics()),
            stashGroups(Long.MAX_VALUE).stream().map(group -> group.statistics(columns)))
        .reduce(
            TableStatistics.EMPTY, (left, right) -> StatisticsMerge.merge(columns, left, right));
  }
}
