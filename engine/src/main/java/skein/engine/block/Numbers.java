package skein.engine.block;

import skein.engine.vector.Rows;

/// A number for each row of a [Block].
public interface Numbers {
  /// Writes `base` plus the number of each chosen row.
  void read(Rows rows, long base, long[] to);

  /// Writes the number of each chosen row, where all fit an int.
  void read(Rows rows, int[] to);

  long sizeBytes();
}
