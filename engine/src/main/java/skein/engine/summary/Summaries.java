package skein.engine.summary;

import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;

/// One call's states, for a growing number of groups. One thread changes it, and any may then read
/// it.
public interface Summaries {
  static Summaries of(AggregateCall call) {
    SqlType last = call.arguments().getLast().type();
    return switch (call.kind()) {
      case MOMENTS -> new Moments();
      case EXACT_MOMENTS -> new ExactMoments();
      case CO_MOMENTS -> new CoMoments();
      case FIRST -> new Picks(last.kind(), false);
      case LAST -> new Picks(last.kind(), true);
      case DISTINCT_SKETCH -> new Sketches(last);
      default -> throw new IllegalArgumentException(call.kind() + " is not a summary");
    };
  }

  /// Makes room for `capacity` groups, which is more than before.
  void grow(int capacity);

  /// Makes the first `count` groups be without rows.
  void clear(int count);

  /// Folds each row into the group that `groups` names for it.
  void add(Batch arguments, int[] groups);

  /// As [#add], for a column of [#state]s.
  default void addStates(Batch states, int[] groups) {
    var column = (BytesVector) states.column(0);
    for (int row = 0; row < states.rowCount(); row++) {
      if (!column.isNull(row)) {
        merge(column.bytes(row), groups[row]);
      }
    }
  }

  /// Folds a group of `other`, which is of the same class, into one here.
  void merge(Summaries other, int from, int to);

  void merge(Bytes state, int to);

  /// Null for a group without rows.
  @Nullable Bytes state(int group);

  long sizeBytes();
}
