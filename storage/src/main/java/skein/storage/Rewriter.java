package skein.storage;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.storage.log.LogRecord.Addition;
import skein.storage.log.LogRecord.Replace;
import skein.storage.part.ColdObject;
import skein.storage.part.Committed;
import skein.storage.part.Layout;
import skein.storage.part.Part;
import skein.storage.part.PartFile;
import skein.storage.part.PartSeries;
import skein.storage.part.RowBuffer;
import skein.storage.stash.Chunk;
import skein.storage.state.Ledger;
import skein.storage.state.Pinned;

/// Replaces committed rows by the same rows in new parts. Callers hold the table's [TableLocks]
/// entry, so only dropping the table can take the sources away meanwhile.
final class Rewriter {
  private final Ledger ledger;
  private final AtomicLong floor = new AtomicLong();

  Rewriter(Ledger ledger) {
    this.ledger = ledger;
  }

  void advanceFloor(long timestamp) {
    floor.accumulateAndGet(timestamp, Math::max);
  }

  /// Turns the rows that are stashed now into parts.
  void flushStash(long tableId, Cancellation cancellation) {
    var byLayout = new LinkedHashMap<Layout, List<Committed<Chunk>>>();
    for (Committed<Chunk> chunk : ledger.read(state -> state.table(tableId)).stash()) {
      byLayout.computeIfAbsent(chunk.rows().layout(), _ -> new ArrayList<>()).add(chunk);
    }
    byLayout.values().forEach(chunks -> copy(tableId, chunks, cancellation));
  }

  /// Makes one merge, and returns false if `policy` chose none.
  boolean merge(
      long tableId, UnaryOperator<List<Committed<Part>>> policy, Cancellation cancellation) {
    try (Pinned table = Pinned.of(ledger, tableId)) {
      List<Committed<Part>> sources = policy.apply(table.committed().parts());
      if (!sources.isEmpty()) {
        copy(tableId, sources, cancellation);
      }
      return !sources.isEmpty();
    }
  }

  /// Replaces `sources`, which have one layout and are pinned, by hot parts.
  void copy(long tableId, List<? extends Committed<?>> sources, Cancellation cancellation) {
    Layout layout = sources.getFirst().rows().layout().stamped();
    replace(
        tableId,
        sources,
        layout,
        parts -> {
          RowBuffer buffer = RowBuffer.of(layout, parts);
          Consumer<Batch> sink =
              batch -> {
                cancellation.check();
                buffer.append(withoutOldStamps(batch));
              };
          sources.forEach(source -> source.rows().copyTo(sink, source.timestamp()));
          buffer.flush();
        });
  }

  void replaceWithCold(Table table, List<Committed<Part>> sources, ColdObject object) {
    replace(
        table.id(), sources, Layout.of(table).stamped(), parts -> parts.writeCold(sources, object));
  }

  private void replace(
      long tableId,
      List<? extends Committed<?>> sources,
      Layout layout,
      Consumer<PartSeries> write) {
    List<Long> ids = sources.stream().map(source -> source.rows().id()).toList();
    long timestamp = sources.stream().mapToLong(Committed::timestamp).max().orElseThrow();
    var parts = new PartSeries(ledger.parts(), layout);
    try {
      write.accept(parts);
      List<PartFile> files = parts.finish();
      checkState(
          files.stream().mapToLong(PartFile::rowCount).sum()
              == sources.stream().mapToLong(source -> source.rows().rowCount()).sum(),
          "a rewrite changed the number of rows");
      ledger.parts().directory().sync();
      var record = new Replace(ids, new Addition(tableId, files, List.of()), timestamp);
      ledger.change(
          state -> {
            if (!state.table(tableId).holds(ids)) {
              throw SqlError.of(SqlState.UNDEFINED_TABLE, "the table was dropped meanwhile");
            }
            return Optional.of(record);
          });
    } catch (RuntimeException | Error e) {
      // If the record may be in the log, the shard has stopped, and this deletes nothing.
      parts.discard();
      throw e;
    }
  }

  /// Gives one stamp to all rows that every snapshot sees, so that their stamps take no space.
  private Batch withoutOldStamps(Batch batch) {
    long oldest = floor.get();
    var columns = new ArrayList<>(batch.columns());
    long[] stamps = ((FixedVector) columns.removeLast()).values();
    var kept = new long[batch.rowCount()];
    for (int row = 0; row < kept.length; row++) {
      kept[row] = Math.abs(stamps[row]) <= oldest ? -oldest : stamps[row];
    }
    columns.add(FixedVector.of(kept));
    return new Batch(batch.rowCount(), columns);
  }
}
