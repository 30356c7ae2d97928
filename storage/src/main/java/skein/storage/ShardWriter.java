package skein.storage;

import skein.core.catalog.Table;
import skein.engine.vector.Batch;

/// One worker's way to add rows to a transaction, for any number of tables. It copies what it is
/// given, and holds a bounded amount of memory. After a failure, abort the transaction.
public interface ShardWriter {
  /// @param table a table without partitions; `batch` has all its columns
  void write(Table table, Batch batch);

  /// Writes the rows of `batch` that the first `count` of `rows` name.
  void write(Table table, Batch batch, int[] rows, int count);

  /// Hands the rows over to the transaction and returns the memory.
  void finish();
}
