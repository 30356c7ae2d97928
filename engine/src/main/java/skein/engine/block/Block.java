package skein.engine.block;

import skein.engine.vector.Vector;

/// One column of a [RowGroup], immutable.
public final class Block {
  private final Vector vector;
  private final int rowCount;

  private Block(Vector vector, int rowCount) {
    this.vector = vector;
    this.rowCount = rowCount;
  }

  /// May keep the arrays and the pool of `vector`, so the caller must not change them. Text with
  /// few distinct values should come with a pool that holds each once.
  public static Block of(Vector vector, int rowCount) {
    return new Block(vector, rowCount);
  }

  public int rowCount() {
    return rowCount;
  }

  /// All rows, for rewriting them elsewhere. The caller must not change the arrays.
  public Vector toVector() {
    return vector;
  }

  /// The memory held.
  public long sizeBytes() {
    return vector.sizeBytes(rowCount);
  }
}
