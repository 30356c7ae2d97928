package skein.coordinator.statement;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.coordinator.session.Activity;
import skein.core.catalog.Catalog;
import skein.core.plan.QueryPlan;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.Dispatcher;
import skein.segment.dispatch.Execution;
import skein.segment.dispatch.Transaction;
import skein.sql.SqlCompiler;
import skein.sql.command.Environment;

/// One execution of a statement, with the snapshot in which it runs.
record Scope(Services services, Activity.Running running, Snapshot snapshot) {
  Dispatcher dispatcher() {
    return services.dispatcher();
  }

  Cancellation cancellation() {
    return running.cancellation();
  }

  Environment environment() {
    return environment(snapshot.catalog());
  }

  /// For compiling again, against a catalog that is newer than the snapshot.
  Environment environment(Catalog catalog) {
    return services.environment(snapshot, catalog, running.settings(), running.startMicros());
  }

  /// @param upload the client's rows, if the plan reads any
  Execution execution(QueryPlan plan, boolean measured, @Nullable BatchSource upload) {
    return new Execution(
        plan,
        snapshot,
        running.settings(),
        running.startMicros(),
        measured,
        cancellation(),
        supplied ->
            supplied.name().equals(SqlCompiler.UPLOAD)
                ? requireNonNull(upload)
                : BatchSource.of(List.of(services.systemViews().rows(supplied.name(), snapshot))));
  }

  /// Commits an edit of the catalog. `edit` is given the latest catalog, perhaps more than once.
  void commit(Function<Catalog, CatalogEdit> edit) {
    cancellation().check();
    try (Transaction transaction = dispatcher().begin()) {
      transaction.commit(edit);
    }
  }
}
