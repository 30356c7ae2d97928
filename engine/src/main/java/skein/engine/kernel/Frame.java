package skein.engine.kernel;

import java.util.List;
import skein.core.settings.Settings;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// What a kernel reads and writes. Generated code fetches these into locals before its loop.
final class Frame {
  private static final boolean[] NO_NULLS = new boolean[Settings.MAX_BATCH_ROWS];

  private final Object[] parameters;
  private Batch input = new Batch(0, List.of());
  private Object[] targets = {};

  Frame(Object[] parameters) {
    this.parameters = parameters;
  }

  void point(Batch batch, Object[] loopTargets) {
    input = batch;
    targets = loopTargets;
  }

  Vector vector(int column) {
    return input.column(column);
  }

  long[] values(int column) {
    return ((FixedVector) input.column(column)).values();
  }

  boolean[] nulls(int column) {
    boolean[] nulls = input.column(column).nulls();
    return nulls == null ? NO_NULLS : nulls;
  }

  Object parameter(int index) {
    return parameters[index];
  }

  /// Something that the [Loop] writes to.
  Object target(int index) {
    return targets[index];
  }
}
