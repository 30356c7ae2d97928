package skein.coordinator.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.grpc.Context;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import skein.coordinator.flight.Handles.Bound;
import skein.coordinator.session.Session;
import skein.coordinator.statement.HeldRows;
import skein.coordinator.statement.Prepared;
import skein.coordinator.statement.Statements;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;

/// Serves DoGet: runs queries, and sends listings and the rows of writes that have run.
final class Gets {
  /// The ticket of a statement that has already run, and has no rows.
  static final FlightSql.TicketStatementQuery NO_ROWS =
      FlightSql.TicketStatementQuery.getDefaultInstance();

  private final Statements statements;
  private final Handles handles;
  private final HeldResults results;
  private final BufferAllocator allocator;
  private final Executor workers;
  private final CatalogListings listings;

  Gets(
      Statements statements,
      Handles handles,
      HeldResults results,
      BufferAllocator allocator,
      Executor workers) {
    this.statements = statements;
    this.handles = handles;
    this.results = results;
    this.allocator = allocator;
    this.workers = workers;
    listings = new CatalogListings(statements, allocator);
  }

  /// Returns at once. This is the network's thread, and gRPC reports that a client has caught up
  /// only afterwards.
  void serve(Session session, Ticket ticket, ServerStreamListener listener) {
    var wakeUps = new Semaphore(0);
    listener.setOnReadyHandler(wakeUps::release);
    var call = new Call(session, listener, wakeUps);
    workers.execute(
        Context.current()
            .wrap(
                () -> {
                  try {
                    call.answer(Messages.read(ticket.getBytes()));
                  } catch (RuntimeException | Error failure) {
                    listener.error(FlightErrors.translate(failure));
                  }
                }));
  }

  private final class Call {
    private final Session session;
    private final ServerStreamListener listener;
    private final Semaphore wakeUps;

    Call(Session session, ServerStreamListener listener, Semaphore wakeUps) {
      this.session = session;
      this.listener = listener;
      this.wakeUps = wakeUps;
    }

    void answer(Message command) {
      if (command.equals(NO_ROWS)) {
        listener.start(VectorSchemaRoot.create(Schemas.NO_ROWS, allocator));
        listener.completed();
      } else if (command instanceof FlightSql.TicketStatementQuery issued) {
        ByteString handle = issued.getStatementHandle();
        if (HeldResults.isHandle(handle)) {
          send(results.take(session, handle));
        } else {
          run(handles.take(session, handle));
        }
      } else {
        Bound bound = handles.statement(session, command);
        if (bound == null) {
          listings.send(session, command, listener);
        } else {
          run(bound);
        }
      }
    }

    private void send(HeldResults.Result held) {
      try (HeldRows rows = held.rows()) {
        stream(held.statement(), (result, _) -> rows.sendTo(result));
      }
    }

    private void run(Bound bound) {
      stream(
          bound.statement(),
          (result, cancellation) ->
              statements.execute(
                  session, bound.statement(), bound.parameters(), result, cancellation));
    }

    private void stream(Prepared statement, BiConsumer<BatchSink, Cancellation> rows) {
      try (var client =
              statement.writes() ? new ClientWatch() : new ClientWatch(Gets::resultClosed);
          var result =
              new ResultStream(listener, wakeUps, statement, allocator, client.cancellation())) {
        rows.accept(result, client.cancellation());
        result.finish();
      }
      listener.completed();
    }
  }

  /// A client closes a result by cancelling its call, which is no reason to fail its transaction.
  private static SqlError resultClosed() {
    return SqlError.of(SqlState.INVALID_CURSOR_STATE, "the client has closed the result");
  }
}
