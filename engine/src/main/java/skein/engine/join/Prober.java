package skein.engine.join;

import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.Turns;
import skein.engine.vector.Batch;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;

/// One worker's probing of a [HashJoin].
final class Prober implements BatchSink.Writer {
  private final HashJoin join;
  private final JoinKind kind;
  private final BuildSide build;
  private final List<Integer> keyColumns;
  private final @Nullable PairTest condition;
  private final @Nullable BandSearch band;
  private final Marks marks;
  private final PairColumns outputs;
  private final BatchSink.Writer downstream;
  private final Cancellation cancellation;
  private final VectorBuffer scratch = new VectorBuffer();
  private final Pairs pairs;
  private final int[] keys;
  private final int[] chosenRows;
  private final boolean returnsPairs;
  private final boolean tracksProbeRows;

  Prober(
      HashJoin join,
      @Nullable PairTest condition,
      Marks marks,
      BatchSink.Writer downstream,
      QueryContext context) {
    this.join = join;
    this.kind = join.plan().kind();
    this.build = join.build();
    this.keyColumns = join.plan().keys().stream().map(PlanNode.JoinKey::probeColumn).toList();
    this.condition = condition;
    PlanNode.Merge merge = join.plan().merge();
    this.band =
        merge == null || merge.band() == null
            ? null
            : new BandSearch(join.plan(), merge.band(), build);
    this.marks = marks;
    this.outputs = join.outputs();
    this.downstream = downstream;
    this.cancellation = context.cancellation();
    this.pairs = new Pairs(context.settings().batchRows());
    this.keys = new int[context.settings().batchRows()];
    this.chosenRows = new int[context.settings().batchRows()];
    this.returnsPairs =
        EnumSet.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL).contains(kind);
    this.tracksProbeRows =
        kind == JoinKind.FULL || (kind != JoinKind.INNER && !join.tracksBuildRows());
  }

  @Override
  public boolean accept(Batch batch) {
    findKeys(batch);
    if (tracksProbeRows) {
      marks.clear(batch.rowCount());
    }
    if (returnsPairs || condition != null || join.plan().markCondition() != null) {
      return matchPairs(batch) && returnProbeRows(batch);
    }
    if (tracksProbeRows) {
      marks.markFound(keys, batch.rowCount());
    } else {
      markBuildKeys(batch.rowCount());
    }
    return returnProbeRows(batch);
  }

  @Override
  public void finish() {
    downstream.finish();
  }

  private void findKeys(Batch batch) {
    build.find(batch.select(keyColumns), scratch, keys);
    for (PlanNode.JoinKey key : join.plan().keys()) {
      boolean[] nulls = batch.column(key.probeColumn()).nulls();
      for (int row = 0; nulls != null && !key.nullsEqual() && row < batch.rowCount(); row++) {
        keys[row] = nulls[row] ? -1 : keys[row];
      }
    }
  }

  /// A key's last row is flagged last, so each key is gone through about once.
  private void markBuildKeys(int rowCount) {
    boolean[] matched = join.matchedBuildRows();
    for (int row = 0; row < rowCount; row++) {
      int key = keys[row];
      if (key >= 0 && !matched[build.rowAt(build.start(key + 1) - 1)]) {
        for (int position = build.start(key); position < build.start(key + 1); position++) {
          matched[build.rowAt(position)] = true;
        }
      }
    }
  }

  private boolean matchPairs(Batch batch) {
    if (build.hasUniqueKeys()) {
      pairs.pairUnique(keys, batch.rowCount(), build);
      return flushPairs(batch);
    }
    boolean oneMatchSuffices = tracksProbeRows && !returnsPairs;
    for (int row = 0; row < batch.rowCount(); row++) {
      if (keys[row] < 0) {
        continue;
      }
      int position = build.start(keys[row]);
      int end = build.start(keys[row] + 1);
      if (band != null) {
        position = band.start(batch, row, position, end);
        end = band.end(batch, row, position, end);
      }
      while (position < end && !(oneMatchSuffices && marks.isMatched(row))) {
        position = pairs.add(row, position, end, build);
        if (pairs.isFull() && !flushPairs(batch)) {
          return false;
        }
      }
    }
    return flushPairs(batch);
  }

  private boolean flushPairs(Batch batch) {
    Turns.giveWay(cancellation);
    if (condition != null && pairs.count() > 0) {
      condition.filter(pairs, batch, build);
    }
    boolean wanted = true;
    if (pairs.count() > 0) {
      if (tracksProbeRows) {
        marks.mark(pairs, batch, build);
      }
      boolean[] matched = join.matchedBuildRows();
      for (int pair = 0; matched.length > 0 && pair < pairs.count(); pair++) {
        matched[pairs.buildRow(pair)] = true;
      }
      wanted = !returnsPairs || downstream.accept(pairs.read(outputs, batch, build));
    }
    pairs.clear();
    return wanted;
  }

  private boolean returnProbeRows(Batch batch) {
    int count = batch.rowCount();
    return switch (kind) {
      case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> true;
      case LEFT, FULL, LEFT_ANTI ->
          returnAlone(batch, marks.select(false, count, chosenRows), null);
      case LEFT_SEMI -> returnAlone(batch, marks.select(true, count, chosenRows), null);
      case MARK -> returnAlone(batch, Rows.range(0, count), marks.toVector(count));
      case MARK_IN -> {
        Vector key = batch.column(keyColumns.getFirst());
        for (int row = 0; build.rows().rowCount() > 0 && row < count; row++) {
          if (join.buildHasNullKey() || key.isNull(row)) {
            marks.markUnknown(row);
          }
        }
        yield returnAlone(batch, Rows.range(0, count), marks.toVector(count));
      }
    };
  }

  private boolean returnAlone(Batch batch, Rows rows, @Nullable Vector mark) {
    return rows.count() == 0
        || downstream.accept(
            outputs.read(rows.count(), new PairColumns.Side(batch, rows), null, mark));
  }
}
