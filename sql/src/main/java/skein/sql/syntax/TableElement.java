package skein.sql.syntax;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;

/// An entry in the parentheses of CREATE TABLE. A column's keys and checks are entries of their
/// own.
public sealed interface TableElement {
  /// @param type null where the column is inherited
  /// @param encoding empty if the column has no ENCODING clause
  record ColumnDefinition(
      Name name,
      @Nullable TypeName type,
      boolean notNull,
      @Nullable Written defaultValue,
      @Nullable Identity identity,
      List<Option> encoding)
      implements TableElement {}

  record KeyConstraint(@Nullable Name name, boolean isPrimary, List<Name> columns)
      implements TableElement {}

  /// @param validates false for NOT VALID
  record CheckConstraint(@Nullable Name name, Written condition, boolean validates)
      implements TableElement {}

  record Like(Name source, Set<Copied> copied) implements TableElement {}

  /// @param column null for all columns that have no encoding of their own
  record Encoding(@Nullable Name column, List<Option> options) implements TableElement {}

  /// An expression that is stored, and so has kept its text.
  record Written(Expression value, String sql) {}

  record Identity(Column.Identity kind, SequenceOptions options) {}

  /// What LIKE can take over besides names, types and NOT NULL.
  enum Copied {
    COMMENTS,
    COMPRESSION,
    CONSTRAINTS,
    DEFAULTS,
    ENCODING,
    GENERATED,
    IDENTITY,
    INDEXES,
    STATISTICS,
    STORAGE
  }
}
