package skein.engine.scan;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.settings.Settings;
import skein.engine.block.Block;
import skein.engine.kernel.Selection;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Rows;
import skein.engine.vector.ValueRange;
import skein.engine.vector.Vector;

/// Tests a [Condition] in the cheapest way that each block allows. One on a single column of few
/// distinct texts is computed once for each text, and ranges are found in the packed values.
final class ConditionTest implements RowTest {
  private static final int MIN_ROWS_PER_ENTRY = 8;
  private static final double RANGE_COST = 0.5;
  private static final double DICTIONARY_COST = 1;

  private final Condition condition;
  private final Selection.Selector selector;
  private final double rowCost;
  private final BatchBuffer buffer = new BatchBuffer();
  private final RangeSelector rangeSelector = new RangeSelector();
  private @Nullable Block judgedBlock;

  /// For each entry of the pool of `judgedBlock`, 1 if it passes. Null if rows are tested one by
  /// one.
  private byte @Nullable [] passes;

  /// The integers or the entries that pass, if they are a few ranges.
  private @Nullable List<ValueRange> ranges;

  ConditionTest(Condition condition) {
    this.condition = condition;
    this.selector = condition.selection().open();
    this.rowCost = condition.cost();
    this.ranges = RangeSelector.rangesOf(condition.expr());
  }

  @Override
  public Verdict judge(GroupCursor group) {
    return BoundsJudge.judge(condition.expr(), group);
  }

  @Override
  public int select(GroupCursor group, Rows rows, int[] passed) {
    int[] columns = condition.columns();
    if (columns.length == 1) {
      Block block = group.block(columns[0]);
      judgeEntries(block);
      if (ranges != null && rows.list() == null && block.canMark()) {
        return rangeSelector.select(block, rows, ranges, passed);
      }
      if (passes != null) {
        var text = (BytesVector) block.read(rows, buffer.column(0));
        int kept = selectEntries(text.entries(), rows.count(), passes, passed);
        return RangeSelector.dropNulls(text.nulls(), 0, passed, kept);
      }
    }
    var vectors = new Vector[columns.length];
    for (int index = 0; index < columns.length; index++) {
      vectors[index] = group.block(columns[index]).read(rows, buffer.column(index));
    }
    return selector.select(new Batch(rows.count(), Arrays.asList(vectors)), passed);
  }

  private void judgeEntries(Block block) {
    BytesPool pool = block.pool();
    if (pool != null && !block.equals(judgedBlock)) {
      judgedBlock = block;
      boolean pays =
          pool.size() <= block.rowCount() / MIN_ROWS_PER_ENTRY && !condition.isVolatile();
      passes = pays ? testEntries(pool, block.nulls() != null) : null;
      ranges = passes == null ? null : RangeSelector.rangesOf(passes);
    }
  }

  private static int selectEntries(int[] entries, int count, byte[] passes, int[] passed) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
      passed[kept] = row;
      kept += passes[entries[row]];
    }
    return kept;
  }

  /// Null if a NULL passes, or if some entry raises an error, which only a row that gets this far
  /// may do.
  private byte @Nullable [] testEntries(BytesPool pool, boolean hasNulls) {
    try {
      var onlyNull = new Batch(1, List.of(new BytesVector(pool, new int[1], new boolean[] {true})));
      return hasNulls && selector.select(onlyNull, new int[1]) > 0 ? null : testEntries(pool);
    } catch (SqlError _) {
      return null;
    }
  }

  private byte[] testEntries(BytesPool pool) {
    byte[] results = new byte[pool.size()];
    int[] entries = new int[Math.min(pool.size(), Settings.MAX_BATCH_ROWS)];
    int[] selected = new int[entries.length];
    // A pool may have an empty entry for its NULLs, which must not be read as an array, say.
    boolean[] isNoValue = hasEmptyValue() ? null : new boolean[entries.length];
    for (int first = 0; first < pool.size(); first += entries.length) {
      int count = Math.min(entries.length, pool.size() - first);
      for (int i = 0; i < count; i++) {
        entries[i] = first + i;
        if (isNoValue != null) {
          isNoValue[i] = pool.get(first + i).length() == 0;
        }
      }
      int kept =
          selector.select(
              new Batch(count, List.of(new BytesVector(pool, entries, isNoValue))), selected);
      for (int i = 0; i < kept; i++) {
        results[first + selected[i]] = 1;
      }
    }
    return results;
  }

  private boolean hasEmptyValue() {
    return Exprs.walk(condition.expr())
        .allMatch(part -> !(part instanceof Expr.Input) || part.type().kind().hasEmptyValue());
  }

  @Override
  public int[] columns() {
    return condition.columns();
  }

  @Override
  public double cost() {
    if (ranges != null) {
      return RANGE_COST;
    }
    return passes == null ? rowCost : DICTIONARY_COST;
  }
}
