package skein.engine.join;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;

/// Reads some columns of a join for pairs of a probe row and a build row. One worker uses it.
final class PairColumns {
  private static final boolean[] ALL_NULL = allTrue();
  private static final Vector NULL_FIXED =
      new FixedVector(new long[ALL_NULL.length], null, ALL_NULL);
  private static final Vector NULL_BYTES =
      new BytesVector(
          new BytesPool(new byte[0], new int[2], 1), new int[ALL_NULL.length], ALL_NULL);

  /// The chosen rows of one side.
  record Side(Batch batch, Rows rows) {}

  private final List<SqlType> types;
  private final int probeWidth;
  private final int[] columns;
  private final BatchBuffer buffer = new BatchBuffer();

  /// @param columns numbered as the join's outputs are
  PairColumns(PlanNode.Join join, int[] columns) {
    this.types = new ArrayList<>(join.probe().types());
    this.probeWidth = types.size();
    types.addAll(join.build().types());
    this.columns = columns;
  }

  /// A side that is null gives NULLs.
  Batch read(int count, @Nullable Side probe, @Nullable Side build, @Nullable Vector mark) {
    var vectors = new Vector[columns.length];
    for (int index = 0; index < columns.length; index++) {
      int column = columns[index];
      Side side = column < probeWidth ? probe : build;
      if (column == types.size()) {
        vectors[index] = requireNonNull(mark);
      } else if (side == null) {
        vectors[index] = types.get(column).kind().isBytes() ? NULL_BYTES : NULL_FIXED;
      } else {
        Vector source = side.batch().column(column < probeWidth ? column : column - probeWidth);
        vectors[index] =
            side.rows().isPrefix() ? source : buffer.column(index).pick(source, side.rows());
      }
    }
    return new Batch(count, Arrays.asList(vectors));
  }

  private static boolean[] allTrue() {
    boolean[] flags = new boolean[Settings.MAX_BATCH_ROWS];
    Arrays.fill(flags, true);
    return flags;
  }
}
