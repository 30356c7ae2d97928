package skein.engine.sort;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.spill.Run;
import skein.engine.spill.SpillFile;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// Runs of sorted rows on disk, and their merge. For one thread at a time.
final class SortedRuns implements AutoCloseable {
  /// A merge holds one page of each of its runs.
  private static final int MAX_MERGED_RUNS = 64;

  private final List<SqlType> types;
  private final List<SortKey> keys;
  private final QueryContext context;
  private final SpillFile file;
  private final MemoryAccount.Reservation reservation;
  private final List<Run> runs = new ArrayList<>();

  SortedRuns(List<SqlType> types, List<SortKey> keys, QueryContext context) {
    this.types = types;
    this.keys = keys;
    this.context = context;
    this.file = new SpillFile(context);
    this.reservation = context.memory().reservation();
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  void add(BatchSource sorted) {
    var run = new Run(file);
    var buffer = new BatchBuffer();
    BatchSink pages =
        () ->
            batch -> {
              int count = batch.rowCount();
              int pageRows =
                  Math.clamp(
                      (long) count * file.pageBytes() / Math.max(1, batch.sizeBytes()), 1, count);
              for (int first = 0; first < count; first += pageRows) {
                run.append(
                    buffer.pick(batch, Rows.range(first, Math.min(pageRows, count - first))));
              }
              return true;
            };
    Pipeline.run(sorted, pages, context);
    runs.add(run);
  }

  BatchSource merge() {
    reservation.resize((long) Math.min(runs.size(), MAX_MERGED_RUNS) * file.pageBytes());
    while (runs.size() > MAX_MERGED_RUNS) {
      add(mergeFirst(Math.min(MAX_MERGED_RUNS, runs.size() - MAX_MERGED_RUNS + 1)));
    }
    return mergeFirst(runs.size());
  }

  private BatchSource mergeFirst(int count) {
    List<Run> merged = runs.subList(0, count);
    List<BatchSource> sources = merged.stream().map(Run::sourceInOrder).toList();
    merged.clear();
    return new MergeSource(sources, types, keys, context.settings().batchRows());
  }

  @Override
  public void close() {
    reservation.close();
    file.close();
  }
}
