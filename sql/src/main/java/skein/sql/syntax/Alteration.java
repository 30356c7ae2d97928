package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError.Position;
import skein.sql.syntax.TableElement.Written;

/// One action of an ALTER statement.
public sealed interface Alteration {
  /// @param constraints the keys and checks that were written with the column
  record AddColumn(
      TableElement.ColumnDefinition column, List<TableElement> constraints, boolean ifNotExists)
      implements Alteration {}

  record DropColumn(Name column, boolean ifExists, boolean cascade) implements Alteration {}

  record Retype(Name column, TypeName type, @Nullable Expression using) implements Alteration {}

  /// @param value null to drop the default
  record SetDefault(Name column, @Nullable Written value) implements Alteration {}

  record SetNotNull(Name column, boolean notNull) implements Alteration {}

  record SetEncoding(Name column, List<Option> options) implements Alteration {}

  record AddIdentity(Name column, TableElement.Identity identity) implements Alteration {}

  record AlterIdentity(Name column, Column.@Nullable Identity kind, SequenceOptions options)
      implements Alteration {}

  record DropIdentity(Name column, boolean ifExists) implements Alteration {}

  record AddConstraint(TableElement constraint) implements Alteration {}

  record DropConstraint(Name constraint, boolean ifExists) implements Alteration {}

  record ValidateConstraint(Name constraint) implements Alteration {}

  record Rename(Name to) implements Alteration {}

  record RenameColumn(Name column, Name to) implements Alteration {}

  record RenameConstraint(Name constraint, Name to) implements Alteration {}

  record SetSchema(Name schema) implements Alteration {}

  record SetTablespace(Name tablespace) implements Alteration {}

  /// @param distribution null to keep it
  record SetDistribution(TableClause.@Nullable DistributedBy distribution, List<Option> options)
      implements Alteration {}

  record SetStorage(@Nullable Name method, List<Option> options) implements Alteration {}

  record ResetStorage(List<Option> options) implements Alteration {}

  record AlterSequence(SequenceOptions options) implements Alteration {}

  record Attach(Name table, Bound bound) implements Alteration {}

  record Detach(Name table) implements Alteration {}

  record AddPartition(ClassicPartition partition) implements Alteration {}

  /// @param templateSql null for none
  record SetTemplate(@Nullable String templateSql) implements Alteration {}

  /// An action of Greenplum's on one partition.
  sealed interface OnPartition extends Alteration {
    Chosen partition();
  }

  record AlterPartition(Chosen partition, Alteration alteration) implements OnPartition {}

  record DropPartition(Chosen partition, boolean cascade) implements OnPartition {}

  record TruncatePartition(Chosen partition) implements OnPartition {}

  record RenamePartition(Chosen partition, Name to) implements OnPartition {}

  record ExchangePartition(Chosen partition, Name table) implements OnPartition {}

  /// @param cut the values after AT, or the part to take from the default partition
  /// @param into the names after INTO, with null for the default partition; empty if there is none
  record SplitPartition(Chosen partition, Bound cut, List<@Nullable Name> into)
      implements OnPartition {}

  /// The partition of a name, or the one for a value; with neither, the default one.
  record Chosen(@Nullable Name name, @Nullable Expression value, boolean ifExists, Position at) {}
}
