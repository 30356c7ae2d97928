package skein.coordinator.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightProducer.StreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import skein.coordinator.flight.Handles.Bound;
import skein.coordinator.session.Session;
import skein.coordinator.statement.HeldRows;
import skein.coordinator.statement.Listed;
import skein.coordinator.statement.Prepared;
import skein.coordinator.statement.Statements;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;

/// Routes Flight's calls. Arrow's `FlightSqlProducer` would refuse SQL text and paths.
final class Producer implements FlightProducer {
  private static final long UNKNOWN = -1;

  /// The ticket of a statement that has already run.
  private static final FlightSql.TicketStatementQuery NO_ROWS =
      FlightSql.TicketStatementQuery.getDefaultInstance();

  private final Statements statements;
  private final BufferAllocator allocator;
  private final Executor queries;
  private final Handles handles;
  private final HeldResults results;
  private final CatalogListings listings;
  private final Actions actions;
  private final Puts puts;

  /// @param queries runs the queries of DoGet
  Producer(
      Statements statements,
      Handles handles,
      HeldResults results,
      Actions actions,
      BufferAllocator allocator,
      Executor queries) {
    this.statements = statements;
    this.handles = handles;
    this.results = results;
    this.actions = actions;
    this.allocator = allocator;
    this.queries = queries;
    listings = new CatalogListings(statements, allocator);
    puts = new Puts(statements, handles, allocator);
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    Session session = Caller.of(context).session();
    Message command = command(descriptor);
    Bound bound = statement(session, command);
    if (bound == null) {
      return info(CatalogListings.schema(command), descriptor, Messages.write(command), UNKNOWN);
    }
    Prepared statement = bound.statement();
    if (statement.returnsRows() && !statement.writes()) {
      return info(
          Schemas.ofResult(statement), descriptor, ticket(handles.open(session, bound)), UNKNOWN);
    }
    try (var client = new ClientWatch()) {
      if (!statement.returnsRows()) {
        long count =
            statements.update(session, statement, bound.parameters(), client.cancellation());
        return info(Schemas.NO_ROWS, descriptor, Messages.write(NO_ROWS), count);
      }
      HeldRows rows =
          statements.hold(session, statement, bound.parameters(), client.cancellation());
      ByteString handle = results.put(session, new HeldResults.Result(statement, rows));
      return info(Schemas.ofResult(statement), descriptor, ticket(handle), rows.rowCount());
    }
  }

  private static byte[] ticket(ByteString handle) {
    return Messages.write(NO_ROWS.toBuilder().setStatementHandle(handle).build());
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    Message command = command(descriptor);
    Bound bound = statement(Caller.of(context).session(), command);
    return new SchemaResult(
        bound == null ? CatalogListings.schema(command) : Schemas.ofResult(bound.statement()));
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    Message command = Messages.read(ticket.getBytes());
    if (command.equals(NO_ROWS)) {
      listener.start(VectorSchemaRoot.create(Schemas.NO_ROWS, allocator));
      listener.completed();
      return;
    }
    Session session = Caller.of(context).session();
    if (command instanceof FlightSql.TicketStatementQuery issued
        && HeldResults.isHandle(issued.getStatementHandle())) {
      HeldResults.Result held = results.take(session, issued.getStatementHandle());
      stream(
          held.statement(),
          listener,
          (result, _) -> {
            try (HeldRows rows = held.rows()) {
              rows.sendTo(result);
            }
          });
      return;
    }
    Bound bound =
        command instanceof FlightSql.TicketStatementQuery issued
            ? handles.take(session, issued.getStatementHandle())
            : statement(session, command);
    if (bound == null) {
      listings.send(session, command, listener);
    } else {
      stream(
          bound.statement(),
          listener,
          (result, cancellation) ->
              statements.execute(
                  session, bound.statement(), bound.parameters(), result, cancellation));
    }
  }

  /// Returns at once: gRPC reports that a client has caught up only after `getStream` has ended.
  private void stream(
      Prepared statement, ServerStreamListener listener, BiConsumer<BatchSink, Cancellation> rows) {
    var client = statement.writes() ? new ClientWatch() : new ClientWatch(Producer::resultClosed);
    var result = new ResultStream(listener, statement, allocator, client.cancellation());
    queries.execute(
        () -> {
          try (client) {
            result.serve(() -> rows.accept(result, client.cancellation()));
          }
        });
  }

  /// A client closes a result by cancelling its call, which is no reason to fail its transaction.
  private static SqlError resultClosed() {
    return SqlError.of(SqlState.INVALID_CURSOR_STATE, "the client has closed the result");
  }

  @Override
  public void listFlights(
      CallContext context, Criteria criteria, StreamListener<FlightInfo> listener) {
    if (criteria.getExpression() != null && criteria.getExpression().length > 0) {
      throw SqlError.unsupported("listing flights by criteria");
    }
    for (Listed relation : statements.list(Caller.of(context).session()).relations()) {
      if (relation.kind() != Listed.Kind.SYSTEM_VIEW) {
        listener.onNext(tableInfo(relation));
      }
    }
    listener.onCompleted();
  }

  private static FlightInfo tableInfo(Listed relation) {
    List<String> path = List.of(relation.name().schema(), relation.name().name());
    byte[] ticket = Messages.write(Messages.query(TablePaths.selectAll(path)));
    return info(Schemas.ofResult(relation), FlightDescriptor.path(path), ticket, UNKNOWN);
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream stream, StreamListener<PutResult> replies) {
    return () -> puts.serve(Caller.of(context).session(), stream, replies);
  }

  @Override
  public void doAction(CallContext context, Action action, StreamListener<Result> listener) {
    actions.perform(Caller.of(context), action).map(Result::new).ifPresent(listener::onNext);
    listener.onCompleted();
  }

  @Override
  public void listActions(CallContext context, StreamListener<ActionType> listener) {
    actions.types().forEach(listener::onNext);
    listener.onCompleted();
  }

  private static Message command(FlightDescriptor descriptor) {
    return descriptor.isCommand()
        ? Messages.read(descriptor.getCommand())
        : Messages.query(TablePaths.selectAll(descriptor.getPath()));
  }

  /// Null if the command is not about a statement.
  private @Nullable Bound statement(Session session, Message command) {
    return switch (command) {
      case FlightSql.CommandStatementQuery text -> new Bound(handles.prepare(session, text));
      case FlightSql.CommandPreparedStatementQuery prepared ->
          handles.get(session, prepared.getPreparedStatementHandle());
      default -> null;
    };
  }

  /// One endpoint without a location, which clients read over the connection that they have.
  private static FlightInfo info(
      Schema schema, FlightDescriptor descriptor, byte[] ticket, long rowCount) {
    var endpoint = new FlightEndpoint(new Ticket(ticket));
    return new FlightInfo(schema, descriptor, List.of(endpoint), UNKNOWN, rowCount);
  }
}
