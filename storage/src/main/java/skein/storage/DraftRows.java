package skein.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.engine.vector.BatchBuilder;
import skein.storage.part.Part;
import skein.storage.part.PartSeries;
import skein.storage.part.StoredGroup;
import skein.storage.part.StoredRows;
import skein.storage.stash.StashRun;
import skein.storage.state.Draft;
import skein.storage.state.Ledger;
import skein.storage.state.Pending;

/// Adds rows to the drafts of one transaction, and takes them back. One thread at a time may call.
/// However many small writes the transaction makes, a table's are in one run of the stash, which
/// becomes a part when it is full.
final class DraftRows {
  private final Pending pending;
  private final Ledger ledger;
  private final long maxStashBytes;
  private long stashBytes;

  DraftRows(Pending pending, Ledger ledger, long maxStashBytes) {
    this.pending = pending;
    this.ledger = ledger;
    this.maxStashBytes = maxStashBytes;
  }

  /// By table id, as they are now.
  Map<Long, Draft> drafts() {
    return ledger.read(_ -> new LinkedHashMap<>(pending.drafts()));
  }

  void add(long tableId, int command, List<Part> parts, @Nullable StashRun added) {
    if (added != null) {
      makeRoom(tableId, added);
    }
    Draft before = draft(tableId);
    StashRun old = before.stash();
    StashRun stash = added == null ? old : old == null ? added : old.plus(added.rows());
    LongSummaryStatistics ids = rowIds(added == null ? parts : concat(parts, List.of(added)));
    // A copy's rows bring their ids.
    ledger.parts().rowIds().skipTo(ids.getMax() + 1);
    List<Part> allParts = concat(before.parts(), parts);
    edit(
        tableId,
        draft ->
            draft
                .starting(command, ids.getMin())
                .withRows(allParts, stash)
                .withChecking(List.of()));
  }

  private void makeRoom(long tableId, StashRun added) {
    StashRun old = draft(tableId).stash();
    if (old != null && !old.hasRoomFor(added)) {
      spill(tableId);
    }
    while (stashBytes > 0 && stashBytes + added.sizeBytes() > maxStashBytes) {
      spill(
          Collections.max(
                  drafts().entrySet(),
                  Comparator.comparingLong(table -> table.getValue().stashBytes()))
              .getKey());
    }
  }

  private void spill(long tableId) {
    Draft before = draft(tableId);
    StashRun run = requireNonNull(before.stash());
    var series = new PartSeries(ledger.parts(), run.layout());
    try {
      series.write(run.rows());
      List<Part> parts = concat(before.parts(), series.finish());
      edit(tableId, draft -> draft.withRows(parts, null));
    } finally {
      series.discard();
    }
  }

  void rollbackTo(int command) {
    drafts().forEach((tableId, draft) -> rollBack(tableId, draft, command));
  }

  private void rollBack(long tableId, Draft before, int command) {
    long limit = before.firstRowId(command);
    if (limit == Long.MAX_VALUE) {
      edit(tableId, draft -> draft.before(command));
      return;
    }
    Map<Boolean, List<Part>> byKeeping =
        before.parts().stream()
            .collect(Collectors.partitioningBy(part -> rowIds(List.of(part)).getMax() < limit));
    List<Part> kept = requireNonNull(byKeeping.get(true));
    List<Part> dropped = requireNonNull(byKeeping.get(false));
    StashRun stash = earlierRows(dropped, before.stash(), limit);
    edit(tableId, draft -> draft.before(command).withRows(kept, stash));
    dropped.forEach(Part::release);
  }

  /// The rows below `limit`. Only a spilled run has rows of several commands, and if one is
  /// dropped, all that was stashed after it goes too.
  private static @Nullable StashRun earlierRows(
      List<Part> dropped, @Nullable StashRun stash, long limit) {
    StashRun run =
        dropped.stream()
            .filter(part -> rowIds(List.of(part)).getMin() < limit)
            .findFirst()
            .map(DraftRows::readBack)
            .orElse(stash);
    if (run == null) {
      return null;
    }
    long[] ids = run.groups().getFirst().longs(Column.ROW_ID);
    return run.select(row -> ids[row] < limit);
  }

  private static StashRun readBack(Part part) {
    var rows = new BatchBuilder(part.layout().types(), Math.toIntExact(part.rowCount()));
    part.uncachedGroups().forEach(group -> rows.append(group.rows(part.layout())));
    return StashRun.of(part.layout(), rows.build());
  }

  private static LongSummaryStatistics rowIds(List<? extends StoredRows> rows) {
    var ids = new LongSummaryStatistics();
    for (StoredRows some : rows) {
      for (StoredGroup group : some.groups()) {
        ids.accept(group.min(Column.ROW_ID));
        ids.accept(group.max(Column.ROW_ID));
      }
    }
    return ids;
  }

  private static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return second.isEmpty()
        ? ImmutableList.copyOf(first)
        : ImmutableList.<T>builder().addAll(first).addAll(second).build();
  }

  private Draft draft(long tableId) {
    return ledger.read(_ -> pending.draft(tableId));
  }

  private void edit(long tableId, UnaryOperator<Draft> edit) {
    ledger.edit(
        _ -> {
          stashBytes -= pending.draft(tableId).stashBytes();
          pending.edit(tableId, edit);
          stashBytes += pending.draft(tableId).stashBytes();
        });
  }
}
