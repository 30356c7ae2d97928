package skein.storage.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.engine.hash.StatisticsMerge;
import skein.engine.vector.Batch;
import skein.storage.part.Committed;
import skein.storage.part.Part;
import skein.storage.part.StoredRows;
import skein.storage.rowid.RowIdSet;
import skein.storage.rowid.RowMarks;
import skein.storage.stash.StashRun;

/// The committed rows of one table. It is immutable, so a reader uses it with no lock held.
///
/// @param stash in the order of the log
/// @param deletes by commit timestamp. A row leaves them when it leaves the parts
public record TableState(List<Committed<Part>> parts, List<StashRun> stash, RowMarks deletes) {
  static final TableState EMPTY = new TableState(List.of(), List.of(), RowMarks.NONE);

  public long stashRows() {
    long rows = 0;
    for (StashRun run : stash) {
      rows += run.rowCount();
    }
    return rows;
  }

  public long stashBytes() {
    long bytes = 0;
    for (StashRun run : stash) {
      bytes += run.sizeBytes();
    }
    return bytes;
  }

  public boolean isEmpty() {
    return parts.isEmpty() && stash.isEmpty() && deletes.all().isEmpty();
  }

  public List<Committed<StashRun>> committedStash() {
    return Lists.transform(stash, run -> new Committed<>(run, run.timestamp()));
  }

  /// The parts, then the stash.
  public Iterable<Committed<?>> rows() {
    return Iterables.concat(parts, committedStash());
  }

  /// Whether the rows that an earlier state had are still here as they were.
  public boolean holds(List<Committed<Part>> someParts, List<StashRun> oldestRuns) {
    return new HashSet<>(parts).containsAll(someParts)
        && (oldestRuns.isEmpty()
            || (!stash.isEmpty() && stash.getFirst().continues(oldestRuns.getFirst())));
  }

  /// The parts must be pinned. Deleted rows are left out only of the counts.
  public TableStatistics statistics() {
    if (parts.isEmpty() && stash.isEmpty()) {
      return TableStatistics.EMPTY;
    }
    StoredRows newest = stash.isEmpty() ? parts.getLast().rows() : stash.getLast();
    List<Column> columns = newest.layout().columns();
    TableStatistics stored =
        Stream.concat(
                parts.stream().map(part -> part.rows().statistics()),
                stash.stream().map(StashRun::statistics))
            .reduce(
                TableStatistics.EMPTY,
                (left, right) -> StatisticsMerge.merge(columns, left, right));
    long live = Math.max(0, stored.rowCount() - deletes.all().size());
    double share = (double) live / stored.rowCount();
    var scaled = new TreeMap<Integer, ColumnStatistics>();
    stored
        .columns()
        .forEach(
            (id, column) ->
                scaled.put(
                    id,
                    new ColumnStatistics(
                        Math.round(column.nullCount() * share),
                        column.min(),
                        column.max(),
                        column.distinctSketch())));
    return new TableStatistics(live, scaled);
  }

  TableState plus(Draft draft, long timestamp) {
    List<Committed<Part>> allParts = parts;
    if (!draft.parts().isEmpty()) {
      var added = ImmutableList.<Committed<Part>>builder().addAll(parts);
      draft.parts().forEach(part -> added.add(new Committed<>(part, timestamp)));
      allParts = added.build();
    }
    StashRun rows = draft.stash();
    return new TableState(
        allParts,
        rows == null ? stash : stashWith(rows, timestamp),
        deletes.plus(draft.deleted().all(), timestamp));
  }

  private List<StashRun> stashWith(StashRun added, long timestamp) {
    var runs = new ArrayList<>(stash);
    Batch rows = added.stampedRows(timestamp);
    if (!runs.isEmpty() && runs.getLast().hasRoomFor(added)) {
      runs.add(runs.removeLast().plus(rows));
    } else {
      runs.add(StashRun.of(added.layout().stamped(), rows));
    }
    return runs;
  }

  /// The added parts take the place of the first that is removed, so that rows keep their order.
  TableState replace(
      Set<Long> removed, long removedStashRows, List<Committed<Part>> added, RowIdSet purged) {
    Predicate<Committed<Part>> stays = part -> !removed.contains(part.rows().id());
    var newParts = new ArrayList<>(parts.stream().filter(stays).toList());
    newParts.addAll((int) parts.stream().takeWhile(stays).count(), added);
    return new TableState(newParts, stashWithout(removedStashRows), deletes.minus(purged));
  }

  private List<StashRun> stashWithout(long oldestRows) {
    var runs = new ArrayList<StashRun>();
    long left = oldestRows;
    for (StashRun run : stash) {
      long firstKept = left;
      if (firstKept <= 0) {
        runs.add(run);
      } else if (firstKept < run.rowCount()) {
        runs.add(requireNonNull(run.select(row -> row >= firstKept)));
      }
      left -= run.rowCount();
    }
    return runs;
  }

  TableState settle(long floor) {
    return deletes.settlesAt(floor) ? new TableState(parts, stash, deletes.settle(floor)) : this;
  }
}
