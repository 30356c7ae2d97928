package skein.engine.join;

import com.google.common.primitives.Ints;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Pipeline;
import skein.engine.pipeline.QueryContext;
import skein.engine.spill.HeldRows;
import skein.engine.spill.Run;
import skein.engine.stream.Relay;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuilder;

/// Joins rows on disk that no hash can split: those of one key, or of a join without keys. The
/// build side is taken a chunk at a time, and the whole probe side is read for each chunk. Whether
/// a probe row has a match is remembered by its position.
final class ChunkedJoin {
  private final PlanNode.Join plan;
  private final Run build;
  private final Run probe;
  private final QueryContext context;
  private final int round;
  private final BitSet matched = new BitSet();
  private final BitSet unknown = new BitSet();
  private int position;

  ChunkedJoin(PlanNode.Join plan, Run build, Run probe, QueryContext context, int round) {
    this.plan = plan;
    this.build = build;
    this.probe = probe;
    this.context = context;
    this.round = round;
  }

  /// @return false if `sink` wants no more rows
  boolean run(BatchSink sink) {
    PlanNode.Join marking = Joins.as(plan, JoinKind.MARK, List.of(Joins.markColumn(plan)));
    return switch (plan.kind()) {
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> joinChunks(plan, probe::source, sink);
      case LEFT, FULL -> {
        JoinKind pairs = plan.kind() == JoinKind.LEFT ? JoinKind.INNER : JoinKind.RIGHT;
        yield joinChunks(Joins.as(plan, pairs, plan.outputs()), probe::source, sink)
            && returnProbeRows(marking, sink);
      }
      case LEFT_SEMI, LEFT_ANTI, MARK, MARK_IN -> returnProbeRows(marking, sink);
    };
  }

  private boolean joinChunks(PlanNode.Join join, Supplier<BatchSource> probeRows, BatchSink sink) {
    BatchSource.Reader pages = build.sourceInOrder().open();
    var held = new HeldRows(plan.build().types(), Joining.INDEX_BYTES_PER_ROW, context, round);
    Joining.ProbeSide probeSide = (_, prober) -> Pipeline.run(probeRows.get(), prober, context);
    try {
      for (Batch page = pages.next(); page != null; page = pages.next()) {
        if (!held.add(page) && !Joining.joinInMemory(join, held, probeSide, sink, context)) {
          return false;
        }
      }
      return held.isEmpty() || Joining.joinInMemory(join, held, probeSide, sink, context);
    } finally {
      held.release();
    }
  }

  private boolean returnProbeRows(PlanNode.Join marking, BatchSink sink) {
    try (MemoryAccount.Reservation reservation = context.memory().reservation()) {
      reservation.resize(VectorBuilder.checkedRowCount(probe.rowCount()) / 2);
      joinChunks(marking, this::rewind, () -> this::remember);
      return Pipeline.run(rewind(), () -> new Marked(sink), context);
    }
  }

  private BatchSource rewind() {
    position = 0;
    return probe.sourceInOrder();
  }

  private boolean remember(Batch marks) {
    var column = (FixedVector) marks.column(0);
    for (int row = 0; row < marks.rowCount(); row++, position++) {
      if (column.isNull(row)) {
        unknown.set(position);
      } else if (column.values()[row] != 0) {
        matched.set(position);
      }
    }
    return true;
  }

  /// Returns the probe rows that the join's kind asks for.
  private final class Marked extends Relay {
    private final PairColumns outputs = new PairColumns(plan, Ints.toArray(plan.outputs()));
    private final Marks marks = new Marks(null, context.settings().batchRows());
    private final int[] found = new int[context.settings().batchRows()];

    Marked(BatchSink sink) {
      super(sink);
    }

    @Override
    public boolean accept(Batch batch) {
      int count = batch.rowCount();
      marks.clear(count);
      for (int row = 0; row < count; row++, position++) {
        found[row] = matched.get(position) ? 0 : -1;
        if (unknown.get(position)) {
          marks.markUnknown(row);
        }
      }
      marks.markFound(found, count);
      Rows rows =
          plan.kind() == JoinKind.MARK
              ? Rows.range(0, count)
              : marks.select(plan.kind() == JoinKind.LEFT_SEMI, count, found);
      return rows.count() == 0
          || downstream.accept(
              outputs.read(
                  rows.count(), new PairColumns.Side(batch, rows), null, marks.toVector(count)));
    }
  }
}
