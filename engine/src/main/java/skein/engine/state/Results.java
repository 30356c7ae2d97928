package skein.engine.state;

import java.util.ArrayList;
import java.util.List;
import skein.core.plan.AggregateCall;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.decimal.Decimals;
import skein.engine.summary.Summaries;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Reads the values of aggregates out of their states.
public final class Results {
  private Results() {}

  /// One vector for each call, with the `count` groups from `first` on.
  public static List<Vector> of(GroupStates states, int first, int count) {
    int calls = states.layout().calls().size();
    var vectors = new ArrayList<Vector>(calls);
    for (int call = 0; call < calls; call++) {
      vectors.add(column(states, call, first, count));
    }
    return vectors;
  }

  private static Vector column(GroupStates states, int index, int first, int count) {
    StateLayout layout = states.layout();
    AggregateCall call = layout.calls().get(index);
    if (call.kind().family() == AggregateCall.Family.SUMMARY) {
      return summaries(states.summaries(layout.summaries().indexOf(call)), first, count);
    }
    int width = layout.wordsPerGroup();
    int word = layout.wordOf(index);
    long[] words = states.words();
    if (call.kind() == AggregateCall.Kind.COUNT) {
      long[] counts = new long[count];
      for (int i = 0, base = first * width; i < count; i++, base += width) {
        counts[i] = words[base] - states.skipped(base + word);
      }
      return FixedVector.of(counts);
    }
    Fold fold = layout.word(word).fold();
    if (states.isPlain() && !call.type().kind().isFloat()) {
      long[] values = new long[count];
      long fewestRows = Long.MAX_VALUE;
      for (int i = 0, at = first * width + word; i < count; i++, at += width) {
        values[i] = fold.valueOf(words[at]);
        fewestRows = Math.min(fewestRows, words[at - word]);
      }
      // A total and a frame can have no rows.
      if (fewestRows > 0) {
        return FixedVector.of(values);
      }
    }
    var values = new VectorBuilder(call.type(), count);
    for (int i = 0, base = first * width; i < count; i++, base += width) {
      long rows = words[base] - states.skipped(base + word);
      if (rows == 0 && call.kind() != AggregateCall.Kind.SUM_OF_COUNTS) {
        values.appendNull();
      } else {
        values.append(value(states, fold, call.type(), base + word, rows));
      }
    }
    return values.build();
  }

  private static Vector summaries(Summaries summaries, int first, int count) {
    var states = new VectorBuilder(SqlType.BYTEA, count);
    for (int group = first; group < first + count; group++) {
      states.append(summaries.state(group));
    }
    return states.build();
  }

  private static Datum value(GroupStates states, Fold fold, SqlType type, int at, long rows) {
    long word = fold.valueOf(states.words()[at]);
    if (fold == Fold.SUM_NUMERIC) {
      return Decimals.checkPrecision(new Int128(states.carried(at) + (word >> 63), word), type);
    }
    if (fold == Fold.SUM_FLOAT && type.kind() == TypeKind.REAL) {
      return Datum.of(toReal(Double.longBitsToDouble(word)));
    }
    boolean isOrderedFloat = type.kind().isFloat() && fold != Fold.SUM_FLOAT;
    Datum narrow = Datum.of(isOrderedFloat ? Fold.flipNegative(word) : word);
    Datum object = states.object(at);
    if (object == null) {
      return narrow;
    }
    return states.carried(at) == rows ? object : fold.combine(type.kind(), object, narrow);
  }

  private static double toReal(double sum) {
    float rounded = (float) sum;
    if (Float.isInfinite(rounded) && Double.isFinite(sum)) {
      throw Fold.floatOverflow();
    }
    return rounded;
  }
}
