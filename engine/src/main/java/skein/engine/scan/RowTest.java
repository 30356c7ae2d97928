package skein.engine.scan;

import skein.engine.vector.Rows;

/// One worker's instance of one condition of a scan.
interface RowTest {
  /// Called for each row group before its rows are tested.
  Verdict judge(GroupCursor group);

  /// Puts into `passed` the positions within `rows` of those that pass, and returns how many.
  int select(GroupCursor group, Rows rows, int[] passed);

  /// The positions, among the scan's columns, of those that it reads.
  int[] columns();

  /// The work for one row, where comparing an integer is 1.
  double cost();
}
