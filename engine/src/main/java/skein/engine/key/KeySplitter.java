package skein.engine.key;

import java.util.List;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.engine.vector.RowSplitter;
import skein.engine.vector.VectorBuffer;

/// Splits batches by a hash of their keys, within one process. For one thread.
public final class KeySplitter {
  private final List<Integer> keys;
  private final List<SqlType> keyTypes;
  private final int count;
  private final int round;
  private final RowSplitter splitter;
  private final VectorBuffer scratch = new VectorBuffer();

  /// @param round as for [KeyHashes#partition]
  public KeySplitter(List<SqlType> types, List<Integer> keys, int count, int round) {
    this.keys = keys;
    this.keyTypes = keys.stream().map(types::get).toList();
    this.count = count;
    this.round = round;
    this.splitter = new RowSplitter(count);
  }

  public void split(Batch batch, RowSplitter.Group action) {
    long[] hashes = scratch.values(batch.rowCount());
    int[] partitions = scratch.entries(batch.rowCount());
    KeyHashes.compute(keyTypes, batch.select(keys), hashes);
    for (int row = 0; row < batch.rowCount(); row++) {
      partitions[row] = KeyHashes.partition(hashes[row], round, count);
    }
    splitter.split(batch.rowCount(), partitions, action);
  }
}
