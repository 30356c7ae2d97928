package skein.integration.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.arrow.flight.auth2.Auth2Constants.AUTHORIZATION_HEADER;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.HeaderCallOption;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.auth2.BasicAuthCredentialWriter;
import org.apache.arrow.flight.auth2.ClientHeaderHandler;
import org.apache.arrow.flight.auth2.ClientIncomingAuthHeaderMiddleware;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;

/// A session that sends SQL as plain text through Arrow's Flight client, as pyarrow scripts do. A
/// write is then one call. Apache's JDBC driver makes an upload of it, and spins until that stream
/// opens, which starves a server that shares its cores.
///
/// Failures are [FlightRuntimeException]s.
public final class FlightSession implements AutoCloseable {
  private static final BufferAllocator ALLOCATOR = new RootAllocator();

  private final FlightClient client;
  private final CallOption token;

  FlightSession(int port, String user, String password) {
    // A plain header, because gRPC passes each call that has credentials to another thread first.
    var headers = new FlightCallHeaders();
    ClientHeaderHandler keepToken =
        reply -> {
          reply
              .getAll(AUTHORIZATION_HEADER)
              .forEach(value -> headers.insert(AUTHORIZATION_HEADER, value));
          return null;
        };
    client =
        FlightClient.builder(ALLOCATOR, Location.forGrpcInsecure("127.0.0.1", port))
            .intercept(new ClientIncomingAuthHeaderMiddleware.Factory(keepToken))
            .build();
    try {
      client.handshake(new CredentialCallOption(new BasicAuthCredentialWriter(user, password)));
      token = new HeaderCallOption(headers);
    } catch (FlightRuntimeException e) {
      AutoCloseables.close(e, client);
      throw e;
    }
  }

  /// Runs a statement that is no query, and returns the number of rows written.
  public long execute(String sql) {
    return send(sql).getRecords();
  }

  /// Runs a query whose columns are all integers, and never NULL.
  public List<long[]> integers(String query) {
    var rows = new ArrayList<long[]>();
    for (FlightEndpoint endpoint : send(query).getEndpoints()) {
      FlightStream stream = client.getStream(endpoint.getTicket(), token);
      try {
        while (stream.next()) {
          addRows(stream.getRoot(), rows);
        }
      } finally {
        AutoCloseables.closeNoChecked(stream);
      }
    }
    return rows;
  }

  /// The server rolls back an open transaction.
  @Override
  public void close() {
    AutoCloseables.closeNoChecked(client);
  }

  private FlightInfo send(String sql) {
    return client.getInfo(FlightDescriptor.command(sql.getBytes(UTF_8)), token);
  }

  private static void addRows(VectorSchemaRoot batch, List<long[]> rows) {
    for (int row = 0; row < batch.getRowCount(); row++) {
      long[] values = new long[batch.getFieldVectors().size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = ((Number) batch.getVector(column).getObject(row)).longValue();
      }
      rows.add(values);
    }
  }
}
