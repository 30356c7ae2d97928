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
    MATERIALIZED_VIEW,
    INDEX,
    SEQUENCE,
    TABLESPACE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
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

  /// @param table its shape is a query
  /// @param sql the text of that query
  record CreateMaterializedView(CreateTable table, String sql) implements Definition {}

  record Refresh(Name name, boolean isConcurrent, boolean withData) implements Definition {}

  record CreateRoutine(
      Name name,
      boolean orReplace,
      List<RoutineSyntax.Parameter> parameters,
      RoutineSyntax.@Nullable Returns returns,
      List<RoutineSyntax.Property> properties)
      implements Definition {}

  /// Gives a function another name, or another schema, or else the properties.
  record AlterRoutine(
      RoutineSyntax.Signature signature,
      @Nullable Name name,
      @Nullable Name schema,
      List<RoutineSyntax.Property> properties)
      implements Definition {}

  record DropRoutines(List<RoutineSyntax.Signature> signatures, boolean ifExists, boolean cascade)
      implements Definition {}

  /// @param text empty to remove the comment
  record Comment(Commented subject, String text) implements Definition {}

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
