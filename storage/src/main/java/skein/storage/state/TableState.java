package skein.storage.state;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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
  static final TableState EMPTY = of(List.of(), List.of());

  private final List<Committed<Part>> parts;
  private final List<Committed<Chunk>> stash;
  private final Totals totals;
  private final Supplier<List<RowGroup>> allRowGroups;
  private final Supplier<TableStatistics> statistics;

  /// @param timestamp from when on all rows are visible
  private record Totals(long stashRows, long stashBytes, long timestamp) {
    static final Totals ZERO = new Totals(0, 0, 0);

    Totals plus(List<Committed<Part>> parts, List<Committed<Chunk>> chunks) {
      return new Totals(
          stashRows + chunks.stream().mapToLong(chunk -> chunk.rows().rowCount()).sum(),
          stashBytes + chunks.stream().mapToLong(chunk -> chunk.rows().sizeBytes()).sum(),
          Stream.concat(parts.stream(), chunks.stream())
              .mapToLong(Committed::timestamp)
              .reduce(timestamp, Math::max));
    }
  }

  private static TableState of(List<Committed<Part>> parts, List<Committed<Chunk>> stash) {
    return new TableState(parts, stash, Totals.ZERO.plus(parts, stash));
  }

  private TableState(List<Committed<Part>> parts, List<Committed<Chunk>> stash, Totals totals) {
    this.parts = parts;
    this.stash = stash;
    this.totals = totals;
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
    return totals.stashRows();
  }

  public long stashBytes() {
    return totals.stashBytes();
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
    return snapshot >= totals.timestamp() ? allRowGroups.get() : collectRowGroups(snapshot);
  }

  /// The parts must be pinned.
  public TableStatistics statistics() {
    return statistics.get();
  }

  /// The added rows take the place of the first that are removed, so that rows keep their order.
  TableState replace(Set<Long> removed, NewRows added, long timestamp) {
    List<Committed<Part>> newParts = committed(added.parts(), timestamp);
    List<Committed<Chunk>> newChunks = committed(added.chunks(), timestamp);
    // A commit only adds, and must not visit each of a thousand chunks.
    return removed.isEmpty()
        ? new TableState(
            concat(parts, newParts), concat(stash, newChunks), totals.plus(newParts, newChunks))
        : of(replace(parts, removed, newParts), replace(stash, removed, newChunks));
  }

  private static <T extends StoredRows> List<Committed<T>> replace(
      List<Committed<T>> old, Set<Long> removed, List<Committed<T>> added) {
    Predicate<Committed<T>> stays = each -> !removed.contains(each.rows().id());
    var replaced = new ArrayList<>(old.stream().filter(stays).toList());
    replaced.addAll((int) old.stream().takeWhile(stays).count(), added);
    return Collections.unmodifiableList(replaced);
  }

  private static <T extends StoredRows> List<Committed<T>> committed(
      List<T> added, long timestamp) {
    return added.stream().map(rows -> new Committed<>(rows, timestamp)).toList();
  }

  private static <T> List<T> concat(List<T> old, List<T> added) {
    return added.isEmpty()
        ? old
        : ImmutableList.<T>builderWithExpectedSize(old.size() + added.size())
            .addAll(old)
            .addAll(added)
            .build();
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
