package skein.core.catalog;

import java.util.Map;

/// Hints for the planner about one table that holds rows.
///
/// @param columns by column id; a column may be missing
public record TableStatistics(long rowCount, Map<Integer, ColumnStatistics> columns) {
  public static final TableStatistics EMPTY = new TableStatistics(0, Map.of());
}
