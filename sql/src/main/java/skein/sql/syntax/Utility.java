package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;
import skein.core.settings.TransactionModes;
import skein.sql.command.Command.Control;

/// A statement about the session, its transaction or the upkeep of tables.
public sealed interface Utility extends Statement {
  record Transaction(Control control) implements Utility {}

  /// SET SESSION CHARACTERISTICS.
  record DefaultModes(TransactionModes.Change modes, boolean isLocal) implements Utility {}

  /// @param values empty for the default
  record Assign(Name setting, List<String> values, boolean isLocal) implements Utility {}

  record ResetAll() implements Utility {}

  /// @param setting null for all
  record Show(@Nullable Name setting) implements Utility {}

  record Call(Name procedure, List<Expression> arguments) implements Utility {}

  record Lock(List<Name> tables, LockMode mode, boolean waits) implements Utility {}

  /// @param targets empty for all tables
  record Vacuum(List<Analyze.Target> targets, List<Option> options) implements Utility {}

  /// @param table null for all sorted tables
  record Cluster(@Nullable Name table, @Nullable Name index) implements Utility {}

  record Checkpoint() implements Utility {}
}
