package skein.engine.block;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.value.Datum;

/// Up to [#MAX_ROWS] stored rows: the unit that a worker takes, and that bounds can rule out.
/// Several queries may use one at once.
public interface RowGroup {
  int MAX_ROWS = 32_768;

  int rowCount();

  /// Bit `i` is set if row `i` may be seen; words past the end are 0. Null if all may.
  default long @Nullable [] liveRows() {
    return null;
  }

  /// Known without reading the block; null if not known.
  @Nullable Bounds bounds(Column column);

  /// The column's values, from the cache if they are there.
  Block read(Column column);

  /// Tells that the columns are about to be read, so that remote ones can be fetched together.
  default void prefetch(List<Column> columns) {}

  /// No value is below `min` or above `max` in SQL's order. A null limit is unknown.
  record Bounds(@Nullable Datum min, @Nullable Datum max, int nullCount) {}
}
