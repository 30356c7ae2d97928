package skein.coordinator.flight;

import com.google.protobuf.Message;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer;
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
import skein.coordinator.session.BearerTokens;
import skein.coordinator.session.Session;
import skein.coordinator.statement.Listed;
import skein.coordinator.statement.Prepared;
import skein.coordinator.statement.Statements;
import skein.core.error.SqlError;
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
  private final CatalogListings listings;
  private final Actions actions;
  private final Puts puts;

  /// @param queries runs the queries of DoGet
  Producer(
      Statements statements, BearerTokens tokens, BufferAllocator allocator, Executor queries) {
    this.statements = statements;
    this.allocator = allocator;
    this.queries = queries;
    handles = new Handles(statements);
    listings = new CatalogListings(statements, allocator);
    actions = new Actions(statements, handles, tokens);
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
    if (bound.statement().returnsRows()) {
      var ticket = NO_ROWS.toBuilder().setStatementHandle(handles.open(session, bound)).build();
      Schema schema = Schemas.ofResult(bound.statement());
      return info(schema, descriptor, Messages.write(ticket), UNKNOWN);
    }
    try (var client = new ClientWatch()) {
      long count =
          statements.update(session, bound.statement(), bound.parameters(), client.cancellation());
      return info(Schemas.NO_ROWS, descriptor, Messages.write(NO_ROWS), count);
    }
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
    Bound bound =
        command instanceof FlightSql.TicketStatementQuery issued
            ? handles.take(session, issued.getStatementHandle())
            : statement(session, command);
    if (bound == null) {
      listings.send(command, listener);
    } else {
      stream(session, bound, listener);
    }
  }

  /// Returns at once: gRPC reports that a client has caught up only after `getStream` has ended.
  private void stream(Session session, Bound bound, ServerStreamListener listener) {
    var client = new ClientWatch();
    Cancellation cancellation = client.cancellation();
    Prepared statement = bound.statement();
    var result = new ResultStream(listener, statement, allocator, cancellation);
    queries.execute(
        () -> {
          try (client) {
            result.serve(
                () ->
                    statements.execute(
                        session, statement, bound.parameters(), result, cancellation));
          }
        });
  }

  @Override
  public void listFlights(
      CallContext context, Criteria criteria, StreamListener<FlightInfo> listener) {
    if (criteria.getExpression() != null && criteria.getExpression().length > 0) {
      throw SqlError.unsupported("listing flights by criteria");
    }
    for (Listed relation : statements.listRelations()) {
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
      case FlightSql.CommandStatementQuery text ->
          new Bound(statements.prepare(session, text.getQuery()));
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
