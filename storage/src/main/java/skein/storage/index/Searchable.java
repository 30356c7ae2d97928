package skein.storage.index;

import java.util.function.LongConsumer;
import skein.core.plan.IndexSearch;
import skein.engine.block.RowGroup;

/// An index, of a part or of stashed rows. Any thread may search it.
public interface Searchable {
  /// Hands over the position of each row in `range`; a hash index also those whose hash is the
  /// same.
  void search(IndexSearch.Range range, LongConsumer positions);

  static int groupOf(long position) {
    return (int) (position / RowGroup.MAX_ROWS);
  }

  static int rowOf(long position) {
    return (int) (position % RowGroup.MAX_ROWS);
  }
}
