package skein.engine.join;

import skein.engine.vector.Batch;
import skein.engine.vector.Rows;

/// One worker's batch of matches, each a probe row and a build row.
final class Pairs {
  private final int[] probeRows;
  private final int[] buildRows;
  private int count;

  /// Whether pair `i` has the probe row `i`, so that probe columns need no copying.
  private boolean inStep;

  Pairs(int capacity) {
    probeRows = new int[capacity];
    buildRows = new int[capacity];
  }

  int count() {
    return count;
  }

  boolean isFull() {
    return count == probeRows.length;
  }

  int probeRow(int pair) {
    return probeRows[pair];
  }

  int buildRow(int pair) {
    return buildRows[pair];
  }

  void clear() {
    count = 0;
    inStep = false;
  }

  /// Pairs each probe row that has found a key with that key's only row.
  void pairUnique(int[] keys, int rowCount, BuildSide build) {
    int kept = 0;
    for (int row = 0; row < rowCount; row++) {
      probeRows[kept] = row;
      buildRows[kept] = keys[row];
      kept += ~keys[row] >>> 31;
    }
    for (int pair = 0; pair < kept; pair++) {
      buildRows[pair] = build.rowAt(buildRows[pair]);
    }
    count = kept;
    inStep = kept == rowCount;
  }

  /// Pairs `probeRow` with as many of the build positions from `from` up to `to` as fit, and
  /// returns the first that did not.
  int add(int probeRow, int from, int to, BuildSide build) {
    int added = Math.min(to - from, probeRows.length - count);
    for (int i = 0; i < added; i++) {
      probeRows[count + i] = probeRow;
      buildRows[count + i] = build.rowAt(from + i);
    }
    count += added;
    return from + added;
  }

  /// Keeps the pairs that the first `kept` of `chosen` name, in ascending order.
  void keep(int[] chosen, int kept) {
    if (kept < count) {
      Rows.of(chosen, kept).pick(probeRows, probeRows);
      Rows.of(chosen, kept).pick(buildRows, buildRows);
      count = kept;
      inStep = false;
    }
  }

  Batch read(PairColumns columns, Batch probe, BuildSide build) {
    Rows probeSide = inStep ? Rows.range(0, count) : Rows.of(probeRows, count);
    return columns.read(
        count,
        new PairColumns.Side(probe, probeSide),
        new PairColumns.Side(build.rows(), Rows.of(buildRows, count)),
        null);
  }
}
