package skein.coordinator.flight;

import com.google.protobuf.ByteString;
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
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightProducer.StreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import skein.coordinator.flight.Handles.Bound;
import skein.coordinator.session.Session;
import skein.coordinator.statement.HeldRows;
import skein.coordinator.statement.Listed;
import skein.coordinator.statement.Prepared;
import skein.coordinator.statement.Statements;
import skein.core.error.SqlError;

/// Routes Flight's calls. Arrow's `FlightSqlProducer` would refuse SQL text and paths.
final class Producer implements FlightProducer {
  private static final long UNKNOWN = -1;
  private static final int MAX_INSTANT_BYTES = 16 << 10;

  private final Statements statements;

  private final Handles handles;
  private final HeldResults results;
  private final Gets gets;
  private final Actions actions;
  private final Puts puts;

  Producer(
      Statements statements,
      Handles handles,
      HeldResults results,
      Actions actions,
      BufferAllocator allocator,
      Executor workers) {
    this.statements = statements;
    this.handles = handles;
    this.results = results;
    this.actions = actions;

    gets = new Gets(statements, handles, results, allocator, workers);
    puts = new Puts(statements, handles, allocator);
  }

  /// Whether a request needs nothing but memory: it closes a handle, or asks for the ticket of a
  /// query that has been prepared.
  boolean isInstant(Session session, Message request) {
    if (request.getSerializedSize() > MAX_INSTANT_BYTES) {
      return false;
    }
    return switch (request) {
      case Flight.Action action ->
          action.getType().equals(FlightSqlUtils.FLIGHT_SQL_CLOSE_PREPARED_STATEMENT.getType());
      case Flight.FlightDescriptor descriptor -> namesKnownQuery(session, descriptor.getCmd());
      default -> false;
    };
  }

  private boolean namesKnownQuery(Session session, ByteString command) {
    try {
      return Messages.read(command.toByteArray())
              instanceof FlightSql.CommandPreparedStatementQuery query
          && handles.isQuery(session, query.getPreparedStatementHandle());
    } catch (SqlError _) {
      return false;
    }
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    Session session = Caller.of(context).session();
    Message command = command(descriptor);
    Bound bound = handles.statement(session, command);
    if (bound == null) {
      return info(CatalogListings.schema(command), descriptor, Messages.write(command), UNKNOWN);
    }
    Prepared statement = bound.statement();
    if (statement.isQuery()) {
      return info(
          Schemas.ofResult(statement), descriptor, ticket(handles.open(session, bound)), UNKNOWN);
    }
    try (var client = new ClientWatch()) {
      if (!statement.returnsRows()) {
        long count =
            statements.update(session, statement, bound.parameters(), client.cancellation());
        return info(Schemas.NO_ROWS, descriptor, Messages.write(Gets.NO_ROWS), count);
      }
      HeldRows rows =
          statements.hold(session, statement, bound.parameters(), client.cancellation());
      ByteString handle = results.put(session, new HeldResults.Result(statement, rows));
      return info(Schemas.ofResult(statement), descriptor, ticket(handle), rows.rowCount());
    }
  }

  private static byte[] ticket(ByteString handle) {
    return Messages.write(Gets.NO_ROWS.toBuilder().setStatementHandle(handle).build());
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    Message command = command(descriptor);
    Bound bound = handles.statement(Caller.of(context).session(), command);
    return new SchemaResult(
        bound == null ? CatalogListings.schema(command) : Schemas.ofResult(bound.statement()));
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    gets.serve(Caller.of(context).session(), ticket, listener);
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

  /// One endpoint without a location, which clients read over the connection that they have.
  private static FlightInfo info(
      Schema schema, FlightDescriptor descriptor, byte[] ticket, long rowCount) {
    var endpoint = new FlightEndpoint(new Ticket(ticket));
    return new FlightInfo(schema, descriptor, List.of(endpoint), UNKNOWN, rowCount);
  }
}
