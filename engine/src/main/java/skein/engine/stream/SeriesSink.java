package skein.engine.stream;

import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import skein.core.plan.Generators;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.engine.kernel.Projection;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Turns;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuilder;

/// Passes on each row once for each row of its set-returning functions.
public final class SeriesSink implements BatchSink {
  private final Generators generators;
  private final Projection arguments;
  private final BatchSink sink;
  private final QueryContext context;

  public SeriesSink(PlanNode.Series series, BatchSink sink, QueryContext context) {
    this.generators = series.generators();
    this.arguments = new Projection(series.arguments(), context);
    this.sink = sink;
    this.context = context;
  }

  @Override
  public Writer open() {
    return new Expander();
  }

  private final class Expander extends Relay {
    private final Projection.Projector projector = arguments.open();
    private final BatchBuffer buffer = new BatchBuffer();
    private final SetCursor[] cursors = SetCursor.of(generators, context.settings().zone());
    private final List<SqlType> types = generators.types();
    private final int[] rows = new int[context.settings().batchRows()];
    private final VectorBuilder[] columns = new VectorBuilder[types.size()];
    private int count;

    /// Workers count from places so far apart that their rows do not mingle.
    private long position = ThreadLocalRandom.current().nextLong(1L << 62);

    Expander() {
      super(sink);
      startColumns(1);
    }

    @Override
    public boolean accept(Batch batch) {
      Batch values = projector.project(batch);
      for (int row = 0; row < batch.rowCount(); row++) {
        for (SetCursor cursor : cursors) {
          cursor.start(values, row);
        }
        if (!expand(batch, row)) {
          return false;
        }
      }
      return count == 0 || flush(batch);
    }

    private boolean expand(Batch batch, int row) {
      long made = 0;
      while (true) {
        int room = rows.length - count;
        int added = 0;
        for (SetCursor cursor : cursors) {
          added = Math.max(added, cursor.appendTo(columns, room));
        }
        number(made, added);
        made += added;
        repeat(row, made == 0 && generators.keepsEmpty() ? 1 : added);
        if (count == rows.length && !flush(batch)) {
          return false;
        }
        if (added < room) {
          return true;
        }
      }
    }

    private void number(long made, int added) {
      int last = columns.length - 1;
      if (generators.hasPosition()) {
        for (int index = 0; index < added; index++) {
          columns[last].appendLong(position++);
        }
        last--;
      }
      for (int index = 0; generators.hasOrdinality() && index < added; index++) {
        columns[last].appendLong(made + index + 1);
      }
    }

    /// Completes so many rows, with NULLs in the columns that are behind.
    private void repeat(int row, int times) {
      Arrays.fill(rows, count, count + times, row);
      count += times;
      for (VectorBuilder column : columns) {
        while (column.size() < count) {
          column.appendNull();
        }
      }
    }

    private boolean flush(Batch batch) {
      Turns.giveWay(context.cancellation());
      var vectors = new ArrayList<>(buffer.pick(batch, Rows.of(rows, count)).columns());
      for (VectorBuilder column : columns) {
        vectors.add(column.build());
      }
      var expanded = new Batch(count, vectors);
      startColumns(count);
      count = 0;
      return downstream.accept(expanded);
    }

    private void startColumns(int expectedRows) {
      Arrays.setAll(columns, index -> new VectorBuilder(types.get(index), expectedRows));
    }
  }
}
