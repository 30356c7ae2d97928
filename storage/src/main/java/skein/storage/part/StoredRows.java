package skein.storage.part;

import java.util.Arrays;
import java.util.function.Consumer;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Immutable rows of one table that a rewrite can copy: a part, or a chunk of the stash.
public interface StoredRows {
  /// Unique within the shard.
  long id();

  long rowCount();

  /// Roughly the memory that the rows take when decoded.
  long decodedBytes();

  Layout layout();

  /// Hands all rows to `sink` in the columns of [Layout#stamped], past the cache.
  ///
  /// @param timestamp the commit timestamp of the rows that have none of their own
  void copyTo(Consumer<Batch> sink, long timestamp);

  /// A column in which every row has `timestamp`.
  static Vector stamps(int rowCount, long timestamp) {
    var stamps = new long[rowCount];
    Arrays.fill(stamps, timestamp);
    return FixedVector.of(stamps);
  }
}
