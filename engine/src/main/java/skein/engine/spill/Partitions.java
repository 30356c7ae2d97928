package skein.engine.spill;

import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.engine.key.KeySplitter;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;

/// A sink that writes rows to disk, split by a hash of their keys. Two of them in the same round
/// put equal keys in runs of the same number.
public final class Partitions implements BatchSink, AutoCloseable {
  private static final int COUNT = 32;

  private final List<SqlType> types;
  private final List<Integer> keys;
  private final QueryContext context;
  private final int round;
  private final SpillFile file;

  /// Made at the first write, since most operators never spill.
  private @Nullable List<Run> runs;

  public Partitions(List<SqlType> types, List<Integer> keys, QueryContext context, int round) {
    this.types = types;
    this.keys = keys;
    this.context = context;
    this.round = round;
    this.file = new SpillFile(context);
  }

  /// Whether no writer has been opened.
  public synchronized boolean isEmpty() {
    return runs == null;
  }

  public synchronized List<Run> runs() {
    if (runs == null) {
      runs = Stream.generate(() -> new Run(file)).limit(COUNT).toList();
    }
    return runs;
  }

  @Override
  public Writer open() {
    return new Splitter();
  }

  @Override
  public void close() {
    file.close();
  }

  private final class Splitter implements Writer {
    private final List<Run> targets = runs();

    private final KeySplitter splitter = new KeySplitter(types, keys, COUNT, round);
    private final BatchBuilder[] pending = new BatchBuilder[COUNT];

    private final MemoryAccount.Reservation reservation = context.memory().reservation();

    Splitter() {
      // Spilling frees more than these pages take, so it must not fail for want of them.
      long bytes = (long) COUNT * file.pageBytes();
      var _ = reservation.tryResize(bytes, bytes);
      Arrays.setAll(pending, _ -> new BatchBuilder(types, 1));
    }

    @Override
    public boolean accept(Batch batch) {
      splitter.split(
          batch,
          (partition, rows, count) -> {
            BatchBuilder page = pending[partition];
            page.append(batch, rows, count);
            if (page.sizeBytes() > file.pageBytes() || page.rowCount() >= file.pageBytes()) {
              flush(partition);
            }
          });
      return true;
    }

    private void flush(int partition) {
      if (pending[partition].rowCount() > 0) {
        targets.get(partition).append(pending[partition].build());
        pending[partition] = new BatchBuilder(types, 1);
      }
    }

    @Override
    public void finish() {
      IntStream.range(0, COUNT).forEach(this::flush);
      reservation.close();
    }
  }
}
