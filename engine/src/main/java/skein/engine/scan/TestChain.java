package skein.engine.scan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import skein.engine.vector.Rows;

/// One worker's tests, in the order that has removed rows most cheaply so far.
final class TestChain {
  private static final class Link {
    private final RowTest test;
    private final boolean keepsPlace;
    private double testedRows = 1;
    private double removedRows = 1;

    Link(RowTest test, boolean keepsPlace) {
      this.test = test;
      this.keepsPlace = keepsPlace;
    }

    /// The cost of removing a row. Those that keep their place tie for last.
    double rank() {
      return keepsPlace
          ? Double.POSITIVE_INFINITY
          : test.cost() * testedRows / (removedRows + 1e-9);
    }
  }

  /// How much of what earlier row groups showed is remembered.
  private static final double MEMORY = 0.7;

  private final List<Link> links = new ArrayList<>();
  private final List<Link> active = new ArrayList<>();
  private final int[] passed;
  private final int[] survivors;

  TestChain(int batchRows) {
    passed = new int[batchRows];
    survivors = new int[batchRows];
  }

  void add(RowTest test, boolean keepsPlace) {
    links.add(new Link(test, keepsPlace));
  }

  /// Chooses the tests that `group` needs, and adds their columns to `columns`.
  ///
  /// @return false if no row of the group can pass
  boolean start(GroupCursor group, BitSet columns) {
    active.clear();
    for (Link link : links) {
      Verdict verdict = link.test.judge(group);
      if (verdict == Verdict.NONE) {
        return false;
      }
      if (verdict == Verdict.SOME) {
        active.add(link);
      }
    }
    for (Link link : active) {
      link.testedRows *= MEMORY;
      link.removedRows *= MEMORY;
      for (int column : link.test.columns()) {
        columns.set(column);
      }
    }
    active.sort(Comparator.comparingDouble(Link::rank));
    return true;
  }

  /// The rows of `range` that pass, valid until the next call.
  Rows filter(GroupCursor group, Rows range) {
    long[] live = group.liveRows();
    Rows rows = live == null ? range : liveIn(range, live);
    for (int index = 0; index < active.size() && rows.count() > 0; index++) {
      Link link = active.get(index);
      int kept = link.test.select(group, rows, passed);
      link.testedRows += rows.count();
      link.removedRows += rows.count() - kept;
      if (kept < rows.count()) {
        rows = narrow(rows, kept);
      }
    }
    return rows;
  }

  private Rows liveIn(Rows range, long[] live) {
    int end = range.first() + range.count();
    int kept = 0;
    for (int word = range.first() / Long.SIZE; word * Long.SIZE < end; word++) {
      for (long bits = word < live.length ? live[word] : 0; bits != 0; bits &= bits - 1) {
        int row = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        if (row >= range.first() && row < end) {
          survivors[kept++] = row;
        }
      }
    }
    return kept == range.count() ? range : Rows.of(survivors, kept);
  }

  private Rows narrow(Rows rows, int kept) {
    if (rows.list() == null) {
      for (int i = 0, first = rows.first(); i < kept; i++) {
        survivors[i] = first + passed[i];
      }
    } else {
      for (int i = 0; i < kept; i++) {
        survivors[i] = survivors[passed[i]];
      }
    }
    return Rows.of(survivors, kept);
  }
}
