package skein.core.catalog;

import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A column of a table.
///
/// @param id names the column in stored data; never reused, and the same in a table and its
///   partitions
/// @param defaultSql the text of the DEFAULT expression
public record Column(
    int id, String name, SqlType type, boolean notNull, @Nullable String defaultSql) {
  /// The hidden column that tells on which segment a row is.
  public static final Column SEGMENT_ID =
      new Column(-1, "gp_segment_id", SqlType.INTEGER, true, null);

  /// The hidden column that names a row for as long as it exists. Its bits from
  /// [#ROW_ID_SHARD_SHIFT] up are the row's shard.
  public static final Column ROW_ID = new Column(-3, "row_id", SqlType.BIGINT, true, null);

  public static final int ROW_ID_SHARD_SHIFT = 50;

  /// The hidden column that holds the id of the table, never a partitioned one, that stores a row.
  public static final Column TABLE_ID = new Column(-4, "tableoid", SqlType.BIGINT, true, null);
}
