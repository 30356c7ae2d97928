package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import skein.coordinator.transaction.OpenTransaction;
import skein.coordinator.transaction.Reading;
import skein.core.catalog.Catalog;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.settings.TransactionModes;
import skein.sql.ParsedStatement;
import skein.sql.SqlCompiler;

/// Commits a transaction, with what has to happen just before and after.
final class Commits {
  private Commits() {}

  static void commit(Context context) {
    OpenTransaction transaction = context.transaction();
    if (transaction.hasWritten()) {
      if (context.session().temporarySchema() != null) {
        applyOnCommit(context);
      }
      context.running().cancellation().check();
    }
    transaction.commit();
    context
        .services()
        .statistics()
        .written(transaction.onSegments().writtenRows(), transaction::statistics);
  }

  /// Drops and empties the temporary tables whose definitions ask for it.
  private static void applyOnCommit(Context context) {
    Catalog catalog;
    try (Reading reading = context.transaction().glance()) {
      catalog = reading.snapshot().catalog();
    }
    Set<Long> written = context.transaction().onSegments().writtenRows().keySet();
    var dropped = new ArrayList<Table>();
    var emptied = new ArrayList<Table>();
    for (Relation relation : catalog.relations()) {
      if (relation instanceof Table table
          && table.name().schema().equals(catalog.temporarySchema())) {
        if (table.onCommit() == Table.OnCommit.DROP) {
          dropped.add(table);
        } else if (table.onCommit() == Table.OnCommit.DELETE_ROWS && written.contains(table.id())) {
          emptied.add(table);
        }
      }
    }
    run(context, "TRUNCATE ", emptied, "");
    run(context, "DROP TABLE ", dropped, " CASCADE");
  }

  private static void run(Context context, String prefix, List<Table> tables, String suffix) {
    if (tables.isEmpty()) {
      return;
    }
    ParsedStatement statement =
        SqlCompiler.parse(
            tables.stream()
                .map(table -> Identifiers.quoted(List.of(Catalog.TEMPORARY, table.name().name())))
                .collect(Collectors.joining(", ", prefix, suffix)));
    // A read-only transaction may write to temporary tables.
    var writable = new TransactionModes(context.isolation(), false);
    var _ =
        Attempts.run(
            new Context(
                context.services(),
                context.running(),
                context.settings().withOpenModes(writable),
                context.transaction(),
                context.block()),
            Job.of(
                statement.kind(),
                environment -> SqlCompiler.compile(statement, List.of(), environment)),
            Output.DISCARD);
  }
}
