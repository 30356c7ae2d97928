package skein.engine.scan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.settings.Settings;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.block.Block;
import skein.engine.vector.Rows;
import skein.engine.vector.ValueRange;

/// Selects the rows whose integer, or pool entry, is in one of a few ranges, without decoding them.
final class RangeSelector {
  /// Each range takes a pass over the block; past this many, decoding is cheaper.
  private static final int MAX_RANGES = 3;

  private final long[] marks = new long[Math.ceilDiv(Settings.MAX_BATCH_ROWS, Long.SIZE)];

  /// The values of its one column for which `condition` holds, or null if they are not a few
  /// ranges.
  static @Nullable List<ValueRange> rangesOf(Expr condition) {
    if (condition instanceof Expr.In(Expr.Input column, var values)) {
      boolean suits =
          values.size() <= MAX_RANGES && values.stream().allMatch(value -> isLong(column, value));
      return suits
          ? values.stream()
              .map(value -> ValueRange.between(value.asLong(), value.asLong()))
              .toList()
          : null;
    }
    long low = Long.MIN_VALUE;
    long high = Long.MAX_VALUE;
    for (Expr conjunct : Exprs.conjuncts(condition)) {
      Limit limit = Limit.of(conjunct);
      if (limit == null
          || limit.comparison() == Expr.Comparison.NOT_EQUAL
          || !isLong(limit.column(), limit.value())) {
        return null;
      }
      long value = limit.value().asLong();
      int margin = limit.holdsFor(0) ? 0 : 1;
      low = limit.holdsFor(-1) ? low : Math.max(low, value + margin);
      high = limit.holdsFor(1) ? high : Math.min(high, value - margin);
    }
    return List.of(ValueRange.between(low, high));
  }

  /// The extremes are left out, so that a neighbour of the value exists.
  private static boolean isLong(Expr.Input column, Datum value) {
    return ValueOrder.isByBits(column.type().kind())
        && ((Int128) value).fitsLong()
        && value.asLong() != Long.MIN_VALUE
        && value.asLong() != Long.MAX_VALUE;
  }

  /// The runs of entries that are not 0, or null if there are many.
  static @Nullable List<ValueRange> rangesOf(byte[] passes) {
    var ranges = new ArrayList<ValueRange>();
    for (int entry = 0; entry < passes.length && ranges.size() <= MAX_RANGES; entry++) {
      if (passes[entry] != 0) {
        boolean continues = entry > 0 && passes[entry - 1] != 0;
        ranges.add(ValueRange.between(continues ? ranges.removeLast().min() : entry, entry));
      }
    }
    return ranges.size() <= MAX_RANGES ? ranges : null;
  }

  /// Puts the positions within `rows`, a range, of those that pass into `passed`, and returns how
  /// many.
  int select(Block block, Rows rows, List<ValueRange> ranges, int[] passed) {
    int words = Math.ceilDiv(rows.count(), Long.SIZE);
    Arrays.fill(marks, 0, words, 0);
    for (ValueRange range : ranges) {
      block.mark(rows.first(), rows.count(), range, marks);
    }
    marks[words - 1] &= -1L >>> -rows.count();
    int kept = 0;
    for (int word = 0; word < words; word++) {
      for (long bits = marks[word]; bits != 0; bits &= bits - 1) {
        passed[kept++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return dropNulls(block.nulls(), rows.first(), passed, kept);
  }

  /// Takes the NULLs out of the first `count` of `passed`, which count from the row `first`.
  static int dropNulls(boolean @Nullable [] nulls, int first, int[] passed, int count) {
    if (nulls == null) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      passed[kept] = passed[i];
      kept += nulls[first + passed[i]] ? 0 : 1;
    }
    return kept;
  }
}
