package skein.sql.command;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.plan.Expr;
import skein.core.plan.QueryPlan;
import skein.core.plan.SliceMetrics;
import skein.core.settings.Settings;
import skein.core.settings.TransactionModes;
import skein.core.type.SqlType;

/// A compiled statement: what the coordinator is to do.
public sealed interface Command {
  /// A command that runs a plan.
  sealed interface Planned extends Command {
    /// These run in order before the plan, on its snapshot and under its command number.
    List<Step> steps();

    QueryPlan plan();
  }

  /// A query of a WITH clause. Later plans read its rows, any number of times, through a
  /// [skein.core.plan.PlanNode.Supplied] called `name`.
  ///
  /// @param name null if nothing reads the rows
  record Step(@Nullable QualifiedName name, QueryPlan plan) {}

  /// A query, or SHOW.
  record Query(List<Step> steps, List<Field> fields, QueryPlan plan) implements Planned {}

  /// A statement that changes or locks rows: INSERT, UPDATE, DELETE, MERGE, COPY FROM, an upload,
  /// or a query with FOR UPDATE or with a write in its WITH clause.
  ///
  /// @param verb names the statement in messages
  /// @param written the tables that it changes, to be locked in ROW EXCLUSIVE mode
  /// @param locked the tables whose rows it only locks, to be locked in ROW SHARE mode
  /// @param fields the result's columns; if there are none, `plan` returns the number of rows
  ///   written
  record Write(
      String verb,
      List<Table> written,
      List<Table> locked,
      List<Step> steps,
      List<Field> fields,
      QueryPlan plan)
      implements Planned {}

  /// Creates `table` and fills it in one transaction. The plan returns the number of rows written.
  record CreateTableAs(Table table, List<Step> steps, QueryPlan plan) implements Planned {}

  /// Returns the printer's lines as rows of [#FIELDS]. With `analyze` the statement is run first,
  /// and what it writes is committed.
  record Explain(Planned statement, boolean analyze, Printer printer) implements Command {
    public static final List<Field> FIELDS = List.of(new Field("QUERY PLAN", SqlType.TEXT));

    public interface Printer {
      /// @param metrics of every instance of every slice; empty if the plan was not run
      List<String> lines(List<SliceMetrics> metrics);
    }
  }

  /// CREATE, ALTER, DROP or TRUNCATE. All is checked but a new tablespace's location and options,
  /// which only the cold tier can judge.
  record Define(List<DdlStep> steps) implements Command {
    public static Define of(CatalogChange change) {
      return new Define(List.of(new DdlStep.Change(change)));
    }
  }

  /// Moves the rows of a table, or of all its partitions.
  ///
  /// @param tablespace null for the segments' own disks
  record SetTablespace(Table table, @Nullable Tablespace tablespace) implements Command {}

  /// @param leaves tables that hold rows
  record Analyze(List<Table> leaves) implements Command {}

  /// CALL. The coordinator owns the procedures, and checks the name and the arguments.
  record Call(QualifiedName procedure, List<Expr.Constant> arguments) implements Command {}

  /// SET or RESET. The value has been checked, so `change` does not fail.
  ///
  /// @param isLocal whether it lasts only until the transaction ends
  record Configure(UnaryOperator<Settings> change, boolean isLocal) implements Command {}

  /// A SELECT of `set_config`, which returns the new values as its one row.
  record SetConfig(List<Configure> changes, List<String> values) implements Command {}

  /// LOCK TABLE.
  ///
  /// @param tables as they were named; a lock also covers their partitions
  record Lock(List<Table> tables, LockMode mode, boolean waits) implements Command {}

  /// @param isFull whether every part with a dead row is rewritten, however few they are
  record Vacuum(List<Table> leaves, boolean isFull, boolean analyzes) implements Command {}

  /// Sorts the rows of each leaf.
  ///
  /// @param key the ids of the columns to sort by; empty for each leaf's own sort key
  record Cluster(List<Table> leaves, List<Integer> key) implements Command {}

  record Checkpoint() implements Command {}

  /// A statement that starts, ends or changes a transaction. It needs no catalog and no snapshot.
  sealed interface Control extends Command {
    /// BEGIN or START TRANSACTION.
    record Begin(TransactionModes.Change modes) implements Control {}

    /// @param chains whether a transaction with the same modes starts at once
    record Commit(boolean chains) implements Control {}

    record Rollback(boolean chains) implements Control {}

    record Savepoint(String name) implements Control {}

    record Release(String name) implements Control {}

    record RollbackTo(String name) implements Control {}

    /// SET TRANSACTION, or SET of `transaction_isolation` or `transaction_read_only`.
    record SetModes(TransactionModes.Change modes) implements Control {}
  }
}
