package skein.coordinator.statement;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.coordinator.system.SystemViews;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.QueryPlan;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.segment.dispatch.Dispatcher;
import skein.sql.ParsedStatement;
import skein.sql.SqlCompiler;
import skein.sql.command.Environment;
import skein.sql.command.Field;

/// Prepares and executes statements for sessions. Any thread may call, and none may be interrupted:
/// a statement is stopped through its [Cancellation]. Failures are [SqlError]s.
public final class Statements {
  private final Services services;

  public Statements(CoordinatorNode node, Dispatcher dispatcher, Activity activity) {
    services =
        new Services(
            node,
            dispatcher,
            new SystemViews(node.cluster(), dispatcher, activity),
            activity,
            new StatisticsRefresh(node, dispatcher));
  }

  /// Parses and describes a statement. Planning waits for each execution's parameters.
  public Prepared prepare(Session session, String sql) {
    ParsedStatement parsed = SqlCompiler.parse(sql);
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    try (Snapshot snapshot = services.node().snapshot()) {
      Environment environment =
          services.environment(snapshot, snapshot.catalog(), session.settings(), nowMicros);
      return new Prepared(sql, parsed, SqlCompiler.describe(parsed, environment));
    }
  }

  /// Executes a statement once for each row of `parameters`, as one transaction, and returns the
  /// number of rows that it wrote.
  ///
  /// @param result takes the rows of a statement that returns any
  public long execute(
      Session session,
      Prepared statement,
      ParameterRows parameters,
      BatchSink result,
      Cancellation cancellation) {
    checkParameterCount(statement, parameters);
    return inScope(
        session,
        statement.parsed().displayText(),
        cancellation,
        scope -> {
          var commands = new Commands(scope, statement);
          return parameters.count() == 1
              ? commands.execute(parameters.get(0), result)
              : commands.executeBatch(parameters);
        });
  }

  /// Like [#execute], for a client that wants only the count.
  public long update(
      Session session, Prepared statement, ParameterRows parameters, Cancellation cancellation) {
    return execute(session, statement, parameters, Commands.DISCARD, cancellation);
  }

  /// Inserts a client's rows as one transaction, and returns their number.
  ///
  /// @param table the table's name, alone or after its schema's
  public long upload(
      Session session,
      List<String> table,
      List<Field> fields,
      BatchSource rows,
      Cancellation cancellation) {
    return inScope(
        session,
        "upload into " + String.join(".", table),
        cancellation,
        scope -> {
          QueryPlan plan = SqlCompiler.upload(table, fields, scope.environment()).plan();
          try (var writes = new Writes(scope)) {
            writes.run(plan, false, rows);
            return writes.commit();
          }
        });
  }

  /// In the order of their names.
  public List<String> listSchemas() {
    return Stream.concat(catalog().schemas().stream(), Stream.of(SystemViews.SCHEMA))
        .distinct()
        .sorted()
        .toList();
  }

  /// In the order of their schemas and names.
  public List<Listed> listRelations() {
    return Stream.concat(
            catalog().relations().stream().map(Listed::of),
            services.systemViews().declarations().stream().map(Listed::of))
        .sorted(
            Comparator.comparing((Listed relation) -> relation.name().schema())
                .thenComparing(relation -> relation.name().name()))
        .toList();
  }

  private Catalog catalog() {
    try (Snapshot snapshot = services.node().snapshot()) {
      return snapshot.catalog();
    }
  }

  private long inScope(
      Session session, String text, Cancellation cancellation, ToLongFunction<Scope> work) {
    try (Activity.Running running = services.activity().begin(session, text, cancellation);
        Snapshot snapshot = services.node().snapshot()) {
      return work.applyAsLong(new Scope(services, running, snapshot));
    }
  }

  private static void checkParameterCount(Prepared statement, ParameterRows parameters) {
    int required = statement.parameterTypes().size();
    if (parameters.types().size() != required) {
      throw SqlError.of(
          SqlState.PROTOCOL_VIOLATION,
          "the statement takes %d parameters, but %d were bound",
          required,
          parameters.types().size());
    }
  }
}
