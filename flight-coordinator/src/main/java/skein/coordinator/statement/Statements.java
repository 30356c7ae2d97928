package skein.coordinator.statement;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.cluster.CoordinatorNode;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.coordinator.system.SystemViews;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.Blocks;
import skein.coordinator.transaction.Reading;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.Dispatcher;
import skein.sql.ParsedStatement;
import skein.sql.SqlCompiler;
import skein.sql.command.Command;
import skein.sql.command.Description;
import skein.sql.command.Environment;
import skein.sql.command.Field;

/// Prepares and executes statements for sessions. Any thread may call, and none may be interrupted:
/// a statement is stopped through its [Cancellation]. Failures are [SqlError]s.
public final class Statements implements AutoCloseable {
  private static final Description NOTHING = new Description(List.of(), List.of(), List.of());

  private final Services services;
  private final Executions executions;
  private final NamedTransactions transactions;
  private final StatementCache cache = new StatementCache();

  /// @param name the coordinator's
  /// @param memory for rows that wait to be sent
  public Statements(String name, CoordinatorNode node, Dispatcher dispatcher, MemoryBudget memory) {
    var activity = new Activity();
    var blocks = new Blocks(node, dispatcher);
    services =
        new Services(
            node,
            dispatcher,
            memory,
            new SystemViews(node.cluster(), dispatcher, activity, blocks),
            activity,
            blocks,
            new TemporaryRelations(node, dispatcher, name),
            new StatisticsRefresh(node, dispatcher),
            new SharedInserts());
    executions = new Executions(services);
    transactions = new NamedTransactions(services);
  }

  public NamedTransactions transactions() {
    return transactions;
  }

  /// Parses and describes a statement. Planning waits for each execution's parameters.
  ///
  /// @param standsAlone whether it is to stay out of [NamedTransactions]
  public Prepared prepare(Session session, String sql, boolean standsAlone) {
    return executions.inTurn(
        session,
        standsAlone,
        new Cancellation(),
        block -> {
          StatementCache.Entry entry = cache.get(sql);
          ParsedStatement parsed = entry.parsed();
          if (parsed.control() != null) {
            return new Prepared(sql, parsed, NOTHING, false);
          }
          Description description = inCatalog(session, block, entry::describe);
          return new Prepared(
              sql,
              parsed,
              description,
              standsAlone && parsed.kind() != ParsedStatement.Kind.SESSION);
        });
  }

  private <T> T inCatalog(Session session, @Nullable Block block, Function<Environment, T> reader) {
    if (block != null) {
      block.checkUsable();
    }
    try (Reading reading =
        block == null
            ? Reading.committed(services.node(), session)
            : block.transaction().glance()) {
      return reader.apply(
          services.environment(
              reading.snapshot(), Map.of(), session.settings(), Activity.nowMicros()));
    }
  }

  /// Executes a statement once for each row of `parameters`, all or nothing.
  ///
  /// @param result takes the rows of a statement that returns any
  public void execute(
      Session session,
      Prepared statement,
      ParameterRows parameters,
      BatchSink result,
      Cancellation cancellation) {
    if (statement.writes()) {
      try (HeldRows rows = hold(session, statement, parameters, cancellation)) {
        rows.sendTo(result);
      }
    } else {
      var _ = run(session, statement, parameters, Output.streaming(result), cancellation);
    }
  }

  /// Like [#execute], for a client that will fetch the rows later.
  public HeldRows hold(
      Session session, Prepared statement, ParameterRows parameters, Cancellation cancellation) {
    var rows = new HeldRows(services.memory());
    try {
      var _ = run(session, statement, parameters, rows, cancellation);
      return rows;
    } catch (RuntimeException | Error e) {
      rows.close();
      throw e;
    }
  }

  /// Like [#execute], for a client that wants only the number of rows written.
  public long update(
      Session session, Prepared statement, ParameterRows parameters, Cancellation cancellation) {
    return run(session, statement, parameters, Output.DISCARD, cancellation);
  }

  private long run(
      Session session,
      Prepared statement,
      ParameterRows parameters,
      Output output,
      Cancellation cancellation) {
    ParsedStatement parsed = statement.parsed();
    try (Activity.Running running =
        services.activity().begin(session, parsed.displayText(), cancellation)) {
      Command.Control control = parsed.control();
      if (control != null) {
        parameters.checkFit(statement);
        executions.control(running, parsed, control);
        return 0;
      }
      return executions.run(
          running,
          statement.standsAlone(),
          () -> output.truncate(0),
          context -> {
            parameters.checkFit(statement);
            return parameters.count() == 1
                ? Attempts.run(context, statement.job(parameters.get(0)).asOnlyOne(), output)
                : runBatch(context, statement, parameters, output);
          });
    }
  }

  /// A plain INSERT is planned and run once for all rows; anything else once for each.
  private static long runBatch(
      Context context, Prepared statement, ParameterRows parameters, Output output) {
    if (!statement.writes()) {
      throw SqlError.unsupported("a batch of parameters for a query");
    }
    if (parameters.count() == 0) {
      return 0;
    }
    var isWhole = new AtomicBoolean();
    Job first = statement.job(parameters.get(0));
    Function<Environment, Command> wholeOrFirst =
        environment -> {
          Command whole =
              SqlCompiler.compileBatch(statement.parsed(), parameters.types(), environment);
          isWhole.set(whole != null);
          return whole != null ? whole : first.compiler().apply(environment);
        };
    var job =
        new Job(
            first.kind(),
            wholeOrFirst,
            () -> BatchSource.of(List.of(parameters.rows())),
            true,
            false);
    long rowCount = Attempts.run(context, job, output);
    for (int execution = 1; !isWhole.get() && execution < parameters.count(); execution++) {
      rowCount += Attempts.run(context, statement.job(parameters.get(execution)), output);
    }
    return rowCount;
  }

  /// Inserts a client's rows, all or none, and returns their number.
  ///
  /// @param table the table's name, alone or after its schema's
  public long upload(
      Session session,
      List<String> table,
      List<Field> fields,
      BatchSource rows,
      Cancellation cancellation) {
    var job =
        new Job(
            ParsedStatement.Kind.WRITE,
            environment -> SqlCompiler.upload(table, fields, environment),
            () -> rows,
            false,
            false);
    String text = "upload into " + String.join(".", table);
    try (Activity.Running running = services.activity().begin(session, text, cancellation)) {
      return executions.run(
          running, false, () -> false, context -> Attempts.run(context, job, Output.DISCARD));
    }
  }

  /// What the session's transaction sees of the catalog.
  public Listing list(Session session) {
    Catalog catalog =
        services
            .blocks()
            .enter(
                session,
                new Cancellation(),
                block ->
                    inCatalog(
                        session,
                        block == null || block.hasFailed() ? null : block,
                        Environment::catalog));
    return new Listing(catalog, services.systemViews().declarations());
  }

  /// Rolls back the transaction of a session whose client may be gone. Should the client come back,
  /// it is told so.
  public void disconnected(Session session) {
    services
        .blocks()
        .abandon(
            session,
            SqlError.of(
                SqlState.CONNECTION_FAILURE, "the connection was lost during the transaction"));
  }

  /// Cancels the session's statements, rolls back its transaction and drops its temporary
  /// relations.
  public void end(Session session) {
    session.end();
    services.activity().cancelAll(session, Activity.cancelledByUser());
    services.blocks().rollBack(session);
    services.temporaries().dropAll(session);
  }

  /// Refuses new statements, cancels those that run, and rolls back all transactions.
  @Override
  public void close() {
    services.activity().close();
    services.blocks().close();
    services.temporaries().close();
    services.statistics().close();
  }
}
