package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Roles;
import skein.coordinator.transaction.Definition;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.QueryPlan;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSink;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;
import skein.federation.location.Locations;
import skein.segment.dispatch.TableLock;
import skein.sql.command.CatalogChange;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;

/// Runs the steps of CREATE, ALTER, DROP and TRUNCATE, whose changes go into the transaction's own
/// catalog.
final class Definitions {
  private Definitions() {}

  static List<CatalogChange> changes(Command command) {
    return switch (command) {
      case Command.Define(List<DdlStep> steps) ->
          steps.stream()
              .filter(DdlStep.Change.class::isInstance)
              .map(step -> ((DdlStep.Change) step).change())
              .filter(change -> !change.equals(CatalogChange.NONE))
              .toList();
      case Command.CreateTableAs(Table table, _, _) ->
          List.of(CatalogChange.putting(CatalogChange.Entries.of(table)));
      case Command.Explain explain when explain.analyze() -> changes(explain.statement());
      default -> List.of();
    };
  }

  static List<TableLock> locks(Scope scope, Command.Define define) {
    scope.checkWritable("DDL");
    var locks = new ArrayList<TableLock>();
    for (DdlStep step : define.steps()) {
      if (step instanceof DdlStep.Lock(List<Long> ids, LockMode mode)) {
        List<Table> tables =
            ids.stream()
                .map(scope.catalog()::relation)
                .filter(Table.class::isInstance)
                .map(Table.class::cast)
                .toList();
        locks.add(new TableLock(tables, mode, false, mode.conflictsWith(LockMode.ROW_EXCLUSIVE)));
      }
    }
    return locks;
  }

  /// The [#locks] must be held. Returns the number of rows that a materialized view has got.
  static long run(Scope scope, Command.Define define, Compilation compiled) {
    long rowCount = 0;
    for (DdlStep step : define.steps()) {
      scope.nextCommand();
      switch (step) {
        case DdlStep.Lock _ -> {}
        case DdlStep.Change(CatalogChange change) -> change(scope, change);
        case DdlStep.Verify verify -> verify(scope, verify);
        case DdlStep.Copy(_, QueryPlan plan) -> scope.run(plan, false, Map.of(), Output.DISCARD);
        case DdlStep.Fill(Command.Write write) ->
            rowCount = Writes.run(scope, write, false, Output.DISCARD).rowsWritten();
        case DdlStep.StoreJar(String digest, Bytes jar) -> storeJar(scope, digest, jar);
        case DdlStep.BuildIndexes(List<Table> leaves) -> Upkeep.buildIndexes(scope, leaves);
      }
    }
    List<CatalogChange> changes = changes(define);
    if (!changes.isEmpty()) {
      List<DdlStep> outline = outline(define);
      scope.define(
          new Definition(changes, catalog -> outline(compiled.against(catalog)).equals(outline)));
    }
    return rowCount;
  }

  private static void storeJar(Scope scope, String digest, Bytes jar) {
    if (!scope.context().session().user().equals(Roles.ADMINISTRATOR)) {
      throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied for language java");
    }
    scope.context().transaction().store(digest, jar.toArray());
  }

  /// The steps that tell whether a statement would do the same again. Plans follow from them.
  private static List<DdlStep> outline(Command command) {
    return command instanceof Command.Define(List<DdlStep> steps)
        ? steps.stream()
            .filter(step -> step instanceof DdlStep.Lock || step instanceof DdlStep.Change)
            .toList()
        : List.of();
  }

  private static void change(Scope scope, CatalogChange change) {
    if (!change.dropped().tablespaces().isEmpty()) {
      scope.checkOutsideBlock("DROP TABLESPACE");
      change.dropped().tablespaces().forEach(dropped -> Tiers.vacate(scope, dropped));
    }
    change.put().tablespaces().forEach(Locations::probe);
    if (!change.equals(CatalogChange.NONE)) {
      scope.apply(change);
    }
  }

  private static void verify(Scope scope, DdlStep.Verify verify) {
    var offender = new AtomicReference<@Nullable Batch>();
    BatchSink.Writer first =
        batch -> {
          offender.compareAndSet(null, batch.copy());
          return false;
        };
    scope.run(verify.plan(), false, Map.of(), () -> first);
    Batch rows = offender.get();
    if (rows != null) {
      List<SqlType> types = verify.plan().slices().getFirst().root().types();
      var texts = new ArrayList<@Nullable String>();
      for (int column = 0; column < types.size(); column++) {
        Datum value = rows.column(column).get(0);
        texts.add(
            value == null
                ? null
                : ValueText.format(types.get(column), value, scope.context().settings().zone()));
      }
      throw verify.violation().apply(texts);
    }
  }

  static Writes.Outcome createAs(
      Scope scope, Command.CreateTableAs create, Compilation compiled, boolean measured) {
    scope.checkWritable("CREATE TABLE AS");
    List<CatalogChange> changes = changes(create);
    changes.forEach(scope::apply);
    Writes.Outcome outcome =
        Steps.run(
            scope, create, earlier -> Writes.counted(scope, create.plan(), measured, earlier));
    scope.define(new Definition(changes, catalog -> fits(create.table(), catalog, compiled)));
    return outcome;
  }

  /// The rows are stored, whatever became of their sources. So the statement is compiled again only
  /// when it does not fit, for the error.
  private static boolean fits(Table table, Catalog catalog, Compilation compiled) {
    String schema = table.name().schema();
    boolean fits =
        (Catalog.isTemporary(schema) || catalog.schemas().contains(schema))
            && catalog.relation(table.name()) == null
            && (table.tablespace() == null || catalog.tablespace(table.tablespace()) != null);
    if (!fits) {
      var _ = compiled.against(catalog);
    }
    return fits;
  }
}
