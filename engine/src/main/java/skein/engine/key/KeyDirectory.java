package skein.engine.key;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Numbers the distinct keys of a batch that is complete, for any number of threads to look up.
public sealed interface KeyDirectory {
  /// @param firstColumn the summary of the first key column, if one was made anyway
  /// @param idOfRow gets the number of each row's key
  static KeyDirectory of(
      List<SqlType> types,
      Batch keys,
      @Nullable KeySet firstColumn,
      int[] idOfRow,
      Cancellation cancellation) {
    int count = keys.rowCount();
    if (types.size() == 1 && keys.column(0).nulls() == null) {
      KeySet set =
          firstColumn == null ? KeySet.of(types.getFirst(), keys.column(0), count) : firstColumn;
      if (set instanceof KeyBitmap bitmap) {
        var ranked = new Ranked(bitmap, bitmap.countRanks());
        bitmap.rank(ranked.ranks(), ((FixedVector) keys.column(0)).values(), count, idOfRow);
        return ranked;
      }
    }
    var table = KeyTable.sharedByReaders(types);
    table.expect(keys);
    var buffer = new BatchBuffer();
    int[] ids = new int[Math.min(count, Settings.MAX_BATCH_ROWS)];
    for (int first = 0; first < count; first += ids.length) {
      cancellation.check();
      Batch part = buffer.pick(keys, Rows.range(first, Math.min(ids.length, count - first)));
      table.findOrAdd(part, ids);
      System.arraycopy(ids, 0, idOfRow, first, part.rowCount());
    }
    return new Tabled(table);
  }

  int size();

  /// Writes each key's number, or -1, to `ids`. NULL finds NULL.
  void find(Batch keys, VectorBuffer scratch, int[] ids);

  long sizeBytes();

  /// A key's number is its rank in a bitmap, which is a small fraction of a hash table's size.
  final class Ranked implements KeyDirectory {
    private final KeyBitmap bitmap;
    private final int[] ranks;

    private Ranked(KeyBitmap bitmap, int[] ranks) {
      this.bitmap = bitmap;
      this.ranks = ranks;
    }

    private int[] ranks() {
      return ranks;
    }

    @Override
    public int size() {
      return ranks[ranks.length - 1];
    }

    @Override
    public void find(Batch keys, VectorBuffer scratch, int[] ids) {
      var column = (FixedVector) keys.column(0);
      bitmap.rank(ranks, column.values(), keys.rowCount(), ids);
      if (column.nulls() != null || column.highs() != null) {
        for (int row = 0; row < keys.rowCount(); row++) {
          if (column.isNull(row) || !column.wide(row).fitsLong()) {
            ids[row] = -1;
          }
        }
      }
    }

    @Override
    public long sizeBytes() {
      return bitmap.sizeBytes() + (long) Integer.BYTES * ranks.length;
    }
  }

  record Tabled(KeyTable table) implements KeyDirectory {
    @Override
    public int size() {
      return table.size();
    }

    @Override
    public void find(Batch keys, VectorBuffer scratch, int[] ids) {
      table.find(keys, scratch.values(keys.rowCount()), ids);
    }

    @Override
    public long sizeBytes() {
      return table.sizeBytes();
    }
  }
}
