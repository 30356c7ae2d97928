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
}
