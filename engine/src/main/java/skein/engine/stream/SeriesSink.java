package skein.engine.stream;

import java.io.Writer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.kernel.Projection;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Turns;
import skein.engine.time.Timestamps;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;

/// Passes on each row once for each value of its `generate_series`.
public final class SeriesSink implements BatchSink {
  private final Projection bounds;
  private final TypeKind kind;
  private final BatchSink sink;
  private final QueryContext context;

  public SeriesSink(PlanNode.Series series, BatchSink sink, QueryContext context) {
    this.bounds = new Projection(List.of(series.start(), series.stop(), series.step()), context);
    this.kind = series.start().type().kind();
    this.sink = sink;
    this.context = context;
  }

  @Override
  public Writer open() {
    return new Expander();
  }

  private final class Expander extends Relay {
    private final Projection.Projector projector = bounds.open();
    private final BatchBuffer buffer = new BatchBuffer();
    private final ZoneId zone = context.settings().zone();
    private final int[] rows = new int[context.settings().batchRows()];
    private final long[] values = new long[rows.length];
    private int count;

    Expander() {
      super(sink);
    }

    @Override
    public boolean accept(Batch batch) {
      Batch arguments = projector.project(batch);
      for (int row = 0; row < batch.rowCount(); row++) {
        if (arguments.column(0).get(row) instanceof Int128 start
            && arguments.column(1).get(row) instanceof Int128 stop
            && arguments.column(2).get(row) instanceof Int128 step
            && !expand(batch, row, start.low(), stop.low(), step)) {
          return false;
        }
      }
      return count == 0 || flush(batch);
    }

    private boolean expand(Batch batch, int row, long start, long stop, Int128 step) {
      int direction = (kind.isInteger() ? step : Interval.of(step).span()).compareTo(Int128.of(0));
      if (direction == 0) {
        throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "step size cannot equal zero");
      }
      long value = start;
      while (direction > 0 ? value <= stop : value >= stop) {
        rows[count] = row;
        values[count++] = value;
        if (count == rows.length && !flush(batch)) {
          return false;
        }
        long next = advance(value, step);
        if (kind.isInteger() && (next < value) == (direction > 0)) {
          // The step wrapped around the end of bigint.
          break;
        }
        value = next;
      }
      return true;
    }

    private long advance(long value, Int128 step) {
      return switch (kind) {
        case TIMESTAMP -> Timestamps.add(value, Interval.of(step));
        case TIMESTAMPTZ -> Timestamps.add(value, Interval.of(step), zone);
        default -> value + step.low();
      };
    }

    private boolean flush(Batch batch) {
      Turns.giveWay(context.cancellation());
      var columns = new ArrayList<>(buffer.pick(batch, Rows.of(rows, count)).columns());
      columns.add(FixedVector.of(values));
      var expanded = new Batch(count, columns);
      count = 0;
      return downstream.accept(expanded);
    }
  }
}
