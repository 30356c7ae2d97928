package skein.coordinator.statement;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import skein.cluster.Snapshot;
import skein.coordinator.session.Session;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.Definition;
import skein.coordinator.transaction.OpenTransaction;
import skein.coordinator.transaction.Reading;
import skein.core.catalog.Catalog;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.QueryPlan;
import skein.core.plan.SliceMetrics;
import skein.core.settings.Settings;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.Dispatcher;
import skein.segment.dispatch.Execution;
import skein.segment.dispatch.TableLock;
import skein.sql.ParsedStatement;
import skein.sql.SqlCompiler;
import skein.sql.command.CatalogChange;
import skein.sql.command.Environment;

/// One attempt at a statement: a snapshot, and a command of the transaction.
final class Scope implements AutoCloseable {
  private final Context context;
  private final Job job;
  private final Cancellation cancellation;
  private int command;
  private Reading reading;
  private Snapshot snapshot;

  Scope(Context context, Job job, int command) {
    this.context = context;
    this.job = job;
    this.command = command;
    cancellation = context.running().nextAttempt();
    reading = read(context, job);
    snapshot = reading.snapshot();
  }

  Context context() {
    return context;
  }

  Job job() {
    return job;
  }

  Services services() {
    return context.services();
  }

  Dispatcher dispatcher() {
    return services().dispatcher();
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /// With the transaction's own catalog.
  Snapshot snapshot() {
    return snapshot;
  }

  Catalog catalog() {
    return snapshot.catalog();
  }

  int command() {
    return command;
  }

  Environment environment() {
    OpenTransaction transaction = context.transaction();
    return services()
        .environment(
            snapshot,
            transaction.onSegments().writtenRows(),
            context.settings(),
            transaction.startMicros());
  }

  /// Moves on to a snapshot of the present, and returns whether that has another catalog.
  boolean refresh() {
    long version = catalog().version();
    switchTo(context.transaction().latest());
    return catalog().version() != version;
  }

  /// Picks up a change in how the session sees the catalog.
  void reread() {
    switchTo(read(context, job));
  }

  private static Reading read(Context context, Job job) {
    return job.kind() == ParsedStatement.Kind.SESSION
        ? context.transaction().glance()
        : context.transaction().read(context.isolation());
  }

  private void switchTo(Reading next) {
    reading.close();
    reading = next;
    snapshot = next.snapshot();
  }

  /// Starts a new command, which sees what the earlier ones wrote.
  void nextCommand() {
    command = context.transaction().onSegments().nextCommand();
  }

  /// Lets the rest of the statement see a change of the catalog.
  void apply(CatalogChange change) {
    snapshot = snapshot.withCatalog(change.applyTo(catalog(), Session.privateCatalogVersion()));
  }

  /// Makes the changes that were applied part of the transaction.
  void define(Definition definition) {
    context.transaction().define(definition, reading, catalog());
  }

  void lock(TableLock lock) {
    lock(lock, context.settings(), cancellation);
  }

  void lock(TableLock lock, Settings settings, Cancellation cancellation) {
    context.transaction().onSegments().lock(lock, command, snapshot, settings, cancellation);
  }

  /// Runs a plan as part of the transaction.
  ///
  /// @param earlier the rows of the statement's earlier plans, by the names under which it reads
  ///   them
  @CanIgnoreReturnValue
  List<SliceMetrics> run(
      QueryPlan plan, boolean measured, Map<QualifiedName, HeldRows> earlier, BatchSink result) {
    return context
        .transaction()
        .onSegments()
        .run(execution(plan, measured, earlier), command, result);
  }

  /// Runs a plan of a statement that only reads.
  List<SliceMetrics> query(
      QueryPlan plan, boolean measured, Map<QualifiedName, HeldRows> earlier, BatchSink result) {
    Execution execution = execution(plan, measured, earlier);
    return context.block() == null
        ? dispatcher().run(execution, result)
        : context.transaction().onSegments().run(execution, command, result);
  }

  /// Runs all plans of a statement that only reads, while its block goes on to later statements.
  <T> T aside(Supplier<T> queries) {
    Block block = context.block();
    return block == null ? queries.get() : block.aside(command, cancellation, queries);
  }

  private Execution execution(
      QueryPlan plan, boolean measured, Map<QualifiedName, HeldRows> earlier) {
    return new Execution(
        plan,
        snapshot,
        context.settings(),
        context.transaction().startMicros(),
        measured,
        cancellation,
        supplied -> open(supplied.name(), earlier),
        context.session().sequenceValues());
  }

  private BatchSource open(QualifiedName name, Map<QualifiedName, HeldRows> earlier) {
    if (name.equals(SqlCompiler.UPLOAD)) {
      return job.upload().get();
    }
    HeldRows held = earlier.get(name);
    return BatchSource.of(
        held != null ? held.batches() : List.of(services().systemViews().rows(name, snapshot)));
  }

  /// For what no rollback could undo.
  void checkOutsideBlock(String statement) {
    if (context.block() != null) {
      throw SqlError.of(
          SqlState.ACTIVE_SQL_TRANSACTION, "%s cannot run inside a transaction block", statement);
    }
  }

  void checkWritable(String statement) {
    if (context.settings().modes().isReadOnly()) {
      throw SqlError.of(
          SqlState.READ_ONLY_SQL_TRANSACTION,
          "cannot execute %s in a read-only transaction",
          statement);
    }
  }

  @Override
  public void close() {
    reading.close();
  }
}
