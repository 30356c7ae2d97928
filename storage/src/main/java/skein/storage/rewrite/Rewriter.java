package skein.storage.rewrite;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.storage.part.ColdObject;
import skein.storage.part.Committed;
import skein.storage.part.Layout;
import skein.storage.part.Part;
import skein.storage.stash.StashRun;
import skein.storage.state.Ledger;
import skein.storage.state.Pinned;

/// The rewrites of one shard. But for [#flushStash], callers hold the table's [RewriteLocks] entry,
/// so only dropping the table can take the sources away meanwhile.
public final class Rewriter {
  private final Ledger ledger;
  private final Definitions definitions;
  private final DeadRows deadRows = new DeadRows();

  /// Flushes have a lock of their own, so that the stash empties beside a long rewrite.
  private final Object flushing = new Object();

  public Rewriter(Ledger ledger, Definitions definitions) {
    this.ledger = ledger;
    this.definitions = definitions;
  }

  public DeadRows deadRows() {
    return deadRows;
  }

  /// Turns the rows that are stashed now into parts.
  public void flushStash(long tableId, Cancellation cancellation) {
    synchronized (flushing) {
      var byLayout = new LinkedHashMap<Layout, List<Committed<StashRun>>>();
      for (Committed<StashRun> run : ledger.read(state -> state.table(tableId)).committedStash()) {
        byLayout
            .computeIfAbsent(
                definitions.forRewrite(tableId, run.rows().layout()), _ -> new ArrayList<>())
            .add(run);
      }
      if (!byLayout.isEmpty()) {
        replace(
            tableId,
            cancellation,
            swap ->
                byLayout.forEach(
                    (layout, runs) -> swap.write(layout, swap.takeRuns(runs, layout), false)));
      }
    }
  }

  /// Makes one merge that is worth its cost, and returns false if there is none.
  public boolean mergeSome(long tableId, Cancellation cancellation) {
    return copyChosen(
        tableId,
        table -> MergePolicy.due(table.committed().parts(), layouts(tableId)),
        cancellation);
  }

  /// Makes one step towards as few parts as merges can make, and returns false if there is none.
  public boolean mergeAny(long tableId, Cancellation cancellation) {
    return copyChosen(
        tableId,
        table -> MergePolicy.thorough(table.committed().parts(), layouts(tableId)),
        cancellation);
  }

  /// Flushes the stash and merges the small parts.
  public void compact(long tableId, Cancellation cancellation) {
    flushStash(tableId, cancellation);
    // Bounded, because writers may keep adding small parts.
    int merges = ledger.read(state -> state.table(tableId).parts().size());
    while (merges > 0 && mergeAny(tableId, cancellation)) {
      merges--;
    }
  }

  /// Rewrites one hot part in which at least `share` of the rows are dead, or drops a cold one in
  /// which all are. Returns false if there is none.
  public boolean vacuumOne(long tableId, double share, Cancellation cancellation) {
    return copyChosen(tableId, table -> wasteful(table, share).limit(1).toList(), cancellation);
  }

  /// Removes all dead rows from the hot parts.
  public void vacuum(long tableId, Cancellation cancellation) {
    try (Pinned table = Pinned.of(ledger, tableId)) {
      for (Committed<Part> part : wasteful(table, 0).toList()) {
        copy(tableId, List.of(part), cancellation);
        table.release(part.rows());
      }
    }
  }

  /// Writes all hot rows anew as `table` says, in the order of `columnIds` across parts.
  public void rewriteAll(Table table, List<Integer> columnIds, Cancellation cancellation) {
    flushStash(table.id(), cancellation);
    try (Pinned pinned = Pinned.of(ledger, table.id())) {
      List<Committed<Part>> hot =
          pinned.committed().parts().stream().filter(part -> !part.rows().isCold()).toList();
      if (hot.isEmpty()) {
        return;
      }
      Layout layout = layoutFor(table, hot).sortedBy(columnIds);
      replace(
          table.id(),
          cancellation,
          swap -> {
            Iterator<Batch> rows = swap.takeParts(hot, layout);
            if (layout.sortKey().isEmpty()) {
              swap.write(layout, rows, true);
            } else {
              ExternalSort.write(swap, layout, rows);
            }
          });
    }
  }

  /// Replaces `sources`, which have one layout and are pinned, by hot parts.
  public void copy(long tableId, List<Committed<Part>> sources, Cancellation cancellation) {
    Part first = sources.getFirst().rows();
    Layout layout = definitions.forRewrite(tableId, first.layout());
    boolean areInOrder = sources.size() == 1 && !first.isCold();
    replace(
        tableId,
        cancellation,
        swap -> swap.write(layout, swap.takeParts(sources, layout), areInOrder));
  }

  /// Replaces `sources`, which are pinned, by one cold part, or by none if all their rows are dead.
  public void demote(
      Table table,
      List<Committed<Part>> sources,
      ColdObject.Upload upload,
      Cancellation cancellation) {
    Layout layout = layoutFor(table, sources);
    Map<Integer, Column> named = Maps.uniqueIndex(table.columns(), Column::id);
    List<Column> columns =
        layout.columns().stream().map(column -> named.getOrDefault(column.id(), column)).toList();
    replace(
        table.id(),
        cancellation,
        swap -> {
          Iterator<Batch> rows = swap.takeParts(sources, layout);
          if (rows.hasNext()) {
            swap.write(
                layout, parts -> parts.writeCold(rows, groups -> upload.write(columns, groups)));
          }
        });
  }

  private Stream<Committed<Part>> wasteful(Pinned table, double share) {
    Predicate<Part> isWasteful = deadRows.reach(table, share);
    Predicate<Part> isAllDead = deadRows.reach(table, 1);
    return table.committed().parts().stream()
        .filter(part -> (part.rows().isCold() ? isAllDead : isWasteful).test(part.rows()));
  }

  private boolean copyChosen(
      long tableId, Function<Pinned, List<Committed<Part>>> choose, Cancellation cancellation) {
    try (Pinned table = Pinned.of(ledger, tableId)) {
      List<Committed<Part>> sources = choose.apply(table);
      if (!sources.isEmpty()) {
        copy(tableId, sources, cancellation);
      }
      return !sources.isEmpty();
    }
  }

  private UnaryOperator<Layout> layouts(long tableId) {
    return layout -> definitions.forRewrite(tableId, layout);
  }

  private Layout layoutFor(Table table, List<Committed<Part>> sources) {
    return definitions.forRewrite(
        table.id(), Layout.of(table, Lists.transform(sources, part -> part.rows().layout())));
  }

  private void replace(long tableId, Cancellation cancellation, Consumer<Replacement> write) {
    try (var replacement = new Replacement(ledger, tableId, cancellation)) {
      write.accept(replacement);
      replacement.commit(definitions.indexes(tableId));
    }
  }
}
