package skein.clients.connection;

import io.grpc.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One session. It runs one statement at a time; only [#cancel] may be called from another thread.
public final class Connection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final CallOption CLOSE_TIMEOUT = CallOptions.timeout(2, TimeUnit.SECONDS);

  private final String address;
  private final BufferAllocator allocator;
  private final FlightSqlClient client;
  private final CallOption token;
  private Consumer<String> warnings = LOG::warn;
  private volatile Context.@Nullable CancellableContext running;

  private Connection(
      String address, BufferAllocator allocator, FlightSqlClient client, CallOption token) {
    this.address = address;
    this.allocator = allocator;
    this.client = client;
    this.token = token;
  }

  /// @throws ClientError if nothing answers, or the password is wrong
  public static Connection open(Server server, String user, String password) throws IOException {
    String address = server.toString();
    var allocator = new RootAllocator();
    var flight = server.client(allocator);
    try {
      CallOption token = flight.authenticateBasicToken(user, password).orElseThrow();
      return new Connection(address, allocator, new FlightSqlClient(flight), token);
    } catch (FlightRuntimeException e) {
      AutoCloseables.close(e, flight, allocator);
      throw ClientError.of(e, address);
    }
  }

  /// Has the server's warnings go to `listener` rather than to the log.
  public void onWarning(Consumer<String> listener) {
    warnings = listener;
  }

  /// Runs one statement.
  ///
  /// @throws ClientError if it fails, which may be after some rows have reached the sink
  public void execute(String sql, ResultSink sink) {
    try (var context = Context.current().withCancellation()) {
      running = context;
      var statement = cancellably(context, () -> client.prepare(sql, token));
      try {
        context.run(() -> run(statement, sink));
      } finally {
        release(() -> statement.close(token, CLOSE_TIMEOUT));
      }
    } catch (FlightRuntimeException e) {
      throw ClientError.of(e, address);
    } finally {
      running = null;
    }
  }

  /// Runs a statement and ignores its result.
  public void execute(String sql) {
    execute(
        sql,
        new ResultSink() {
          @Override
          public void begin(List<Heading> headings) {}

          @Override
          public void row(List<@Nullable String> cells) {}

          @Override
          public void end() {}
        });
  }

  /// Stops the statement that is running, if there is one.
  public void cancel() {
    var context = running;
    if (context != null) {
      context.cancel(null);
    }
  }

  @Override
  public void close() {
    release(() -> client.closeSession(new CloseSessionRequest(), token, CLOSE_TIMEOUT));
    release(client);
    release(allocator);
  }

  private void run(FlightSqlClient.PreparedStatement statement, ResultSink sink) {
    Schema schema = statement.getResultSetSchema();
    schema.getCustomMetadata().getOrDefault("skein:warnings", "").lines().forEach(warnings);
    if (schema.getFields().isEmpty()) {
      sink.updated(statement.executeUpdate(token));
      return;
    }
    FlightInfo info = statement.execute(token);
    boolean begun = false;
    for (FlightEndpoint endpoint : info.getEndpoints()) {
      FlightStream stream = client.getStream(endpoint.getTicket(), token);
      try {
        // Waiting for the first batch keeps the headings of a failing query from being printed.
        boolean hasBatch = stream.next();
        if (!begun) {
          sink.begin(schema.getFields().stream().map(CellText::heading).toList());
          begun = true;
        }
        for (; hasBatch; hasBatch = stream.next()) {
          deliver(stream.getRoot(), sink);
        }
      } finally {
        release(stream);
      }
    }
    sink.end();
  }

  private static void deliver(VectorSchemaRoot batch, ResultSink sink) {
    for (int row = 0; row < batch.getRowCount(); row++) {
      var cells = new ArrayList<@Nullable String>();
      for (FieldVector column : batch.getFieldVectors()) {
        cells.add(column.isNull(row) ? null : CellText.of(column, row));
      }
      sink.row(cells);
    }
  }

  private static <T> T cancellably(Context context, Supplier<T> call) {
    Context previous = context.attach();
    try {
      return call.get();
    } finally {
      context.detach(previous);
    }
  }

  /// A failure to clean up must not hide the statement's outcome. The server expires what is left.
  private static void release(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      LOG.debug("Could not release {}", resource, e);
    }
  }
}
