package skein.coordinator.statement;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import skein.coordinator.transaction.Block;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.plan.SliceMetrics;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;
import skein.segment.dispatch.TableLock;
import skein.sql.command.Command;

/// Compiles a statement, takes the table locks that must precede its snapshot, and carries it out.
final class Commands {
  private final Scope scope;
  private final Output output;
  private List<Table> claimedTables = List.of();

  Commands(Scope scope, Output output) {
    this.scope = scope;
    this.output = output;
  }

  /// The tables whose rows the statement changes or locks, once it has been compiled.
  List<Table> claimedTables() {
    return claimedTables;
  }

  /// Returns the number of rows written.
  long execute() {
    Compilation compiled;
    do {
      compiled = new Compilation(scope.job().compiler(), scope.environment());
      scope.cancellation().check();
    } while (outdates(compiled.command()));
    switch (compiled.command()) {
      case Command.Planned planned -> {
        return run(planned, compiled, false, output).rowsWritten();
      }
      case Command.Explain explain -> explain(explain, compiled);
      case Command.Define define -> {
        return Definitions.run(scope, define, compiled);
      }
      case Command.SetTablespace(var table, var tablespace) -> Tiers.move(scope, table, tablespace);
      case Command.Analyze(var leaves) -> Upkeep.analyze(scope, leaves);
      case Command.Vacuum vacuum -> Upkeep.vacuum(scope, vacuum);
      case Command.Cluster cluster -> Upkeep.cluster(scope, cluster);
      case Command.Checkpoint _ -> Upkeep.checkpoint(scope);
      case Command.Call call -> Procedures.call(scope, call);
      case Command.Configure configure -> configure(configure);
      case Command.SetConfig(var changes, var values) -> {
        changes.forEach(this::configure);
        answer(values.size(), List.of(values));
      }
      case Command.Lock _ -> {}
      case Command.Control control -> throw new IllegalStateException(control + " needs no scope");
    }
    return 0;
  }

  /// Does what has to come before `command`, and returns whether it must then be compiled again.
  private boolean outdates(Command command) {
    List<TableLock> locks =
        switch (command) {
          case Command.Define define -> Definitions.locks(scope, define);
          case Command.Lock lock -> List.of(explicitLock(lock));
          case Command.SetTablespace(Table table, _) -> List.of(Tiers.lock(scope, table));
          case Command.Write write when !scope.job().isRepeatable() -> locksOfUpload(write);
          default -> List.of();
        };
    locks.forEach(scope::lock);
    boolean startsTemporaries =
        Definitions.changes(command).stream().anyMatch(TemporaryRelations::lacksSchema);
    if (startsTemporaries) {
      scope.services().temporaries().giveSchema(scope.context().session());
      scope.reread();
      return true;
    }
    return !locks.isEmpty() && scope.refresh();
  }

  private TableLock explicitLock(Command.Lock lock) {
    if (scope.context().block() == null) {
      throw Controls.outsideBlock("LOCK TABLE");
    }
    if (lock.mode().compareTo(LockMode.ROW_EXCLUSIVE) > 0 && !isTemporary(lock.tables())) {
      scope.checkWritable("LOCK TABLE");
    }
    return new TableLock(lock.tables(), lock.mode(), !lock.waits(), false);
  }

  /// An upload cannot be run again, so it waits for DDL before it is planned.
  private List<TableLock> locksOfUpload(Command.Write write) {
    return scope.context().isolation().keepsSnapshot()
        ? List.of()
        : List.of(new TableLock(write.written(), LockMode.ROW_EXCLUSIVE, false, false));
  }

  private static boolean isTemporary(List<Table> tables) {
    return tables.stream().allMatch(table -> Catalog.isTemporary(table.name().schema()));
  }

  private void configure(Command.Configure configure) {
    Block block = scope.context().block();
    if (block != null) {
      block.configure(configure.change(), configure.isLocal());
    } else if (!configure.isLocal()) {
      scope.context().session().configure(configure.change());
    }
  }

  private Writes.Outcome run(
      Command.Planned command, Compilation compiled, boolean measured, BatchSink result) {
    return switch (command) {
      case Command.Query query ->
          new Writes.Outcome(
              0,
              scope.aside(
                  () ->
                      Steps.run(
                          scope,
                          query,
                          earlier -> scope.query(query.plan(), measured, earlier, result))));
      case Command.Write write -> {
        claimedTables = Stream.concat(write.written().stream(), write.locked().stream()).toList();
        if (!isTemporary(claimedTables)) {
          scope.checkWritable(write.verb());
        }
        ValuesInsert insert = !measured && commitsByItself() ? ValuesInsert.of(write) : null;
        yield insert == null
            ? Writes.run(scope, write, measured, result)
            : new Writes.Outcome(scope.services().sharedInserts().run(scope, insert), List.of());
      }
      case Command.CreateTableAs create -> Definitions.createAs(scope, create, compiled, measured);
    };
  }

  /// Whether the commit comes right after the statement, and has no temporary tables to see to.
  private boolean commitsByItself() {
    Context context = scope.context();
    return scope.job().isOnlyOne()
        && context.block() == null
        && context.session().temporarySchema() == null;
  }

  private void explain(Command.Explain explain, Compilation compiled) {
    var lines = new ArrayList<String>();
    if (explain.analyze()) {
      long startNanos = System.nanoTime();
      List<SliceMetrics> metrics =
          run(explain.statement(), compiled, true, Output.DISCARD).metrics();
      double millis = (System.nanoTime() - startNanos) / 1e6;
      lines.addAll(explain.printer().lines(metrics));
      lines.add(String.format(Locale.ROOT, "Execution Time: %.3f ms", millis));
    } else {
      lines.addAll(explain.printer().lines(List.of()));
    }
    answer(1, lines.stream().map(List::of).toList());
  }

  private void answer(int width, List<List<String>> rows) {
    BatchSink.Writer writer = output.open();
    writer.accept(
        Batch.ofRows(
            Collections.nCopies(width, SqlType.TEXT),
            rows.stream().map(row -> Lists.transform(row, Datum::of)).toList()));
    writer.finish();
  }
}
