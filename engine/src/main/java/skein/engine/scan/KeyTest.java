package skein.engine.scan;

import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.block.RowGroup;
import skein.engine.key.KeySet;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Tests a column against a [KeyFilter]. The join decides in the end, so this may pass any row, and
/// it rests while it removes too few to pay for itself.
final class KeyTest implements RowTest {
  private static final double USELESS_PASS_RATE = 0.8;
  private static final int TRIAL_ROWS = 4096;
  private static final int RESTING_GROUPS = 16;
  private static final long CACHED_BYTES = 1 << 20;

  private final KeySet keys;
  private final boolean admitsNull;
  private final int column;
  private final VectorBuffer buffer = new VectorBuffer();
  private int groupsToRest;
  private int triedRows;
  private int passedRows;

  KeyTest(KeySet keys, boolean admitsNull, int column) {
    this.keys = keys;
    this.admitsNull = admitsNull;
    this.column = column;
  }

  @Override
  public Verdict judge(GroupCursor group) {
    RowGroup.Bounds bounds = group.bounds(column);
    boolean nullsMatter = admitsNull && bounds.nullCount() != 0;
    if (!nullsMatter
        && !keys.overlaps(
            limit(bounds.min(), Long.MIN_VALUE), limit(bounds.max(), Long.MAX_VALUE))) {
      return Verdict.NONE;
    }
    if (triedRows >= TRIAL_ROWS) {
      groupsToRest = passedRows > USELESS_PASS_RATE * triedRows ? RESTING_GROUPS : 0;
      triedRows = 0;
      passedRows = 0;
    }
    if (groupsToRest > 0) {
      groupsToRest--;
      return Verdict.ALL;
    }
    return nullsMatter ? Verdict.ALL : Verdict.SOME;
  }

  private static long limit(@Nullable Datum bound, long unknown) {
    return bound instanceof Int128 value && value.fitsLong() ? value.low() : unknown;
  }

  /// A NULL or a wide value is tested by whatever its low word holds; it has no match either way.
  @Override
  public int select(GroupCursor group, Rows rows, int[] passed) {
    var values = (FixedVector) group.block(column).read(rows, buffer);
    int kept = keys.select(values.values(), rows.count(), passed);
    triedRows += rows.count();
    passedRows += kept;
    return kept;
  }

  @Override
  public int[] columns() {
    return new int[] {column};
  }

  @Override
  public double cost() {
    return keys.sizeBytes() <= CACHED_BYTES ? 1.5 : 4;
  }
}
