package skein.sql.command;

import com.google.common.collect.Iterables;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.plan.Expr;
import skein.core.plan.QueryPlan;
import skein.core.plan.SliceMetrics;
import skein.core.settings.Settings;
import skein.core.type.SqlType;

/// A compiled statement: what the coordinator is to do.
public sealed interface Command {
  /// A command that runs a plan.
  sealed interface Planned extends Command {
    QueryPlan plan();
  }

  /// A query, or SHOW.
  record Query(List<Field> fields, QueryPlan plan) implements Planned {}

  /// INSERT, COPY FROM or an upload. The plan returns the number of rows written.
  record Write(Table target, QueryPlan plan) implements Planned {}

  /// Creates `table` and fills it in one transaction. The plan returns the number of rows written.
  record CreateTableAs(Table table, QueryPlan plan) implements Planned {}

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

    /// What the last step that changes the catalog does.
    public CatalogChange change() {
      return Iterables.getLast(
              Iterables.filter(steps, DdlStep.Change.class), new DdlStep.Change(CatalogChange.NONE))
          .change();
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

  /// SET or RESET, as the settings that the session has from now on.
  record Configure(Settings settings) implements Command {}
}
