package skein.engine.stream;

import com.google.common.math.LongMath;
import java.util.concurrent.atomic.AtomicLong;
import skein.core.plan.PlanNode;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// Passes on the rows within OFFSET and LIMIT, and then stops its pipeline.
public final class LimitSink implements BatchSink {
  private final long start;
  private final long end;
  private final BatchSink sink;
  private final AtomicLong seenRows = new AtomicLong();
  private volatile boolean refused;

  public LimitSink(PlanNode.Limit limit, BatchSink sink) {
    this.start = limit.offset();
    this.end = limit.count() == null ? Long.MAX_VALUE : LongMath.saturatedAdd(start, limit.count());
    this.sink = sink;
  }

  /// Whether it was the sink after this one that wanted no more rows.
  public boolean wasRefused() {
    return refused;
  }

  @Override
  public Writer open() {
    var buffer = new BatchBuffer();
    return new Relay(sink) {
      @Override
      public boolean accept(Batch batch) {
        long before = seenRows.getAndAdd(batch.rowCount());
        int from = Math.clamp(start - before, 0, batch.rowCount());
        int to = Math.clamp(end - before, 0, batch.rowCount());
        if (from < to && !downstream.accept(buffer.pick(batch, Rows.range(from, to - from)))) {
          refused = true;
        }
        return !refused && before + batch.rowCount() < end;
      }
    };
  }
}
