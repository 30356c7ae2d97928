package skein.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// A column of a table.
///
/// @param id names the column in stored data; never reused, and the same in a table and its
///   partitions
/// @param defaultSql the text of the DEFAULT expression; for a serial or identity column, a call of
///   `nextval`
/// @param earlierValue what the column holds in rows that were stored before it was added; it never
///   changes, and is the same in a table and its partitions
/// @param encoding the steps by which values are stored; empty to have them chosen
public record Column(
    int id,
    String name,
    SqlType type,
    boolean notNull,
    @Nullable String defaultSql,
    @Nullable Datum earlierValue,
    @Nullable Identity identity,
    List<ColumnEncoding> encoding) {
  /// The hidden column that tells on which segment a row is.
  public static final Column SEGMENT_ID =
      new Column(-1, "gp_segment_id", SqlType.INTEGER, true, null);

  /// The hidden column that names a row for as long as it exists. Its bits from
  /// [#ROW_ID_SHARD_SHIFT] up are the row's shard.
  public static final Column ROW_ID = new Column(-3, "row_id", SqlType.BIGINT, true, null);

  public static final int ROW_ID_SHARD_SHIFT = 50;

  /// The hidden column that holds the id of the table, never a partitioned one, that stores a row.
  public static final Column TABLE_ID = new Column(-4, "tableoid", SqlType.BIGINT, true, null);

  public enum Identity {
    /// A statement may give a value only with OVERRIDING SYSTEM VALUE.
    ALWAYS,
    BY_DEFAULT
  }

  public Column(int id, String name, SqlType type, boolean notNull, @Nullable String defaultSql) {
    this(id, name, type, notNull, defaultSql, null, null, List.of());
  }

  public Column withName(String changed) {
    return new Column(id, changed, type, notNull, defaultSql, earlierValue, identity, encoding);
  }

  /// Rows must be written again in the new type, so none is older than the column.
  public Column withType(SqlType changed) {
    return new Column(id, name, changed, notNull, defaultSql, null, identity, encoding);
  }

  public Column withNotNull(boolean changed) {
    return new Column(id, name, type, changed, defaultSql, earlierValue, identity, encoding);
  }

  public Column withDefault(@Nullable String changed) {
    return new Column(id, name, type, notNull, changed, earlierValue, identity, encoding);
  }

  public Column withEarlierValue(@Nullable Datum changed) {
    return new Column(id, name, type, notNull, defaultSql, changed, identity, encoding);
  }

  public Column withIdentity(@Nullable Identity changed) {
    return new Column(id, name, type, notNull, defaultSql, earlierValue, changed, encoding);
  }

  public Column withEncoding(List<ColumnEncoding> changed) {
    return new Column(id, name, type, notNull, defaultSql, earlierValue, identity, changed);
  }
}
