package skein.engine.scan;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.settings.Settings;
import skein.engine.kernel.Selection;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;

/// Tests a [Condition]. One on a single column of few distinct texts is computed once for each
/// text.
final class ConditionTest implements RowTest {
  private static final int MIN_ROWS_PER_ENTRY = 8;
  private static final double DICTIONARY_COST = 1;

  private final Condition condition;
  private final Selection.Selector selector;
  private final double rowCost;
  private final BatchBuffer buffer = new BatchBuffer();
  private @Nullable BytesPool judgedPool;

  /// For each entry of `judgedPool`, 1 if it passes. Null if rows are tested one by one.
  private byte @Nullable [] passes;

  ConditionTest(Condition condition) {
    this.condition = condition;
    this.selector = condition.selection().open();
    this.rowCost = condition.cost();
  }

  @Override
  public Verdict judge(GroupCursor group) {
    return BoundsJudge.judge(condition.expr(), group);
  }

  @Override
  public int select(GroupCursor group, Rows rows, int[] passed) {
    int[] columns = condition.columns();
    var vectors = new Vector[columns.length];
    for (int index = 0; index < columns.length; index++) {
      vectors[index] = group.block(columns[index]).read(rows, buffer.column(index));
    }
    if (columns.length == 1 && vectors[0] instanceof BytesVector text && text.nulls() == null) {
      if (!text.pool().equals(judgedPool)) {
        judgedPool = text.pool();
        boolean pays =
            !condition.isVolatile() && text.pool().size() * MIN_ROWS_PER_ENTRY <= group.rowCount();
        passes = pays ? testEntries(text.pool()) : null;
      }
      if (passes != null) {
        return selectEntries(text.entries(), rows.count(), passes, passed);
      }
    }
    return selector.select(new Batch(rows.count(), Arrays.asList(vectors)), passed);
  }

  private static int selectEntries(int[] entries, int count, byte[] passes, int[] passed) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
      passed[kept] = row;
      kept += passes[entries[row]];
    }
    return kept;
  }

  /// Null if some entry raises an error, which only a row that gets this far may do.
  private byte @Nullable [] testEntries(BytesPool pool) {
    byte[] results = new byte[pool.size()];
    int[] entries = new int[Math.min(pool.size(), Settings.MAX_BATCH_ROWS)];
    int[] selected = new int[entries.length];
    for (int first = 0; first < pool.size(); first += entries.length) {
      int count = Math.min(entries.length, pool.size() - first);
      for (int i = 0; i < count; i++) {
        entries[i] = first + i;
      }
      try {
        int kept =
            selector.select(
                new Batch(count, List.of(new BytesVector(pool, entries, null))), selected);
        for (int i = 0; i < kept; i++) {
          results[first + selected[i]] = 1;
        }
      } catch (SqlError _) {
        return null;
      }
    }
    return results;
  }

  @Override
  public int[] columns() {
    return condition.columns();
  }

  @Override
  public double cost() {
    return passes == null ? rowCost : DICTIONARY_COST;
  }
}
