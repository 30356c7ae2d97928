package skein.sql.syntax;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A statement that creates, alters, empties or drops something.
public sealed interface Definition {
  enum Kind {
    SCHEMA,
    TABLE,
    VIEW,
    INDEX,
    SEQUENCE,
    TABLESPACE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record CreateSchema(Name name, boolean ifNotExists) implements Definition {}

  record RenameSchema(Name name, Name to) implements Definition {}

  record CreateTable(
      Name name,
      boolean isTemporary,
      boolean ifNotExists,
      TableShape shape,
      List<TableClause> clauses)
      implements Definition {}

  /// @param sql the text of `query`
  record CreateView(
      Name name,
      boolean isTemporary,
      boolean orReplace,
      List<Name> columns,
      Query query,
      String sql)
      implements Definition {}

  record CreateIndex(
      @Nullable Name name,
      boolean ifNotExists,
      boolean isUnique,
      Target table,
      @Nullable Name method,
      List<Name> columns)
      implements Definition {}

  record CreateSequence(
      Name name, boolean isTemporary, boolean ifNotExists, SequenceOptions options)
      implements Definition {}

  record CreateTablespace(Name name, String location, List<Option> options) implements Definition {}

  record Drop(Kind kind, List<Name> names, boolean ifExists, boolean cascade)
      implements Definition {}

  record Alter(Kind kind, Target target, boolean ifExists, List<Alteration> alterations)
      implements Definition {}

  record Truncate(List<Target> tables, boolean restartsIdentity) implements Definition {}

  /// @param isOnly whether ONLY leaves out the partitions
  record Target(Name name, boolean isOnly) {}
}
