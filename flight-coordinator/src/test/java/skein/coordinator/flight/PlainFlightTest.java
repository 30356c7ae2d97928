package skein.coordinator.flight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.AsyncPutListener;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightClientMiddleware;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.SessionOptionValueFactory;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

/// The calls that a script makes with pyarrow, which has no Flight SQL classes.
class PlainFlightTest extends WarehouseTest {
  private static final int ROWS_PER_BATCH = 5_000;

  private final BufferAllocator allocator = new RootAllocator();
  private FlightClient client;
  private CredentialCallOption token;
  private String authorization;

  @BeforeEach
  void logIn() {
    client = connect();
    token = client.authenticateBasicToken("skein", Jdbc.PASSWORD).orElseThrow();
  }

  @AfterEach
  void disconnect() throws InterruptedException {
    client.close();
  }

  @Test
  void runsSqlText() throws Exception {
    assertThat(info("CREATE TABLE t AS SELECT 1 AS a UNION ALL SELECT 2").getRecords())
        .isEqualTo(2);
    assertThat(read(info("SELECT sum(a) FROM t"))).containsExactly("3");
    assertThat(read(new Ticket("SELECT max(a) FROM t".getBytes(UTF_8)))).containsExactly("2");
  }

  @Test
  void writesOnceHoweverOftenTheTicketIsRead() throws Exception {
    sql.update("CREATE TABLE t (a int)");
    FlightInfo insert = info("INSERT INTO t VALUES (1)");
    assertThat(read(insert)).isEmpty();
    assertThat(read(insert)).isEmpty();
    assertThat(sql.rows("SELECT count(*) FROM t")).containsExactly("1");
  }

  @Test
  void readsTablesByPathAndFromTheListing() throws Exception {
    sql.update("CREATE TABLE \"odd\"\" Name\" AS SELECT 7 AS a");
    assertThat(read(client.getInfo(FlightDescriptor.path("odd\" Name"), token)))
        .containsExactly("7");
    FlightInfo listed = Iterables.getOnlyElement(client.listFlights(Criteria.ALL, token));
    assertThat(listed.getDescriptor().getPath()).containsExactly("public", "odd\" Name");
    assertThat(read(listed)).containsExactly("7");
  }

  @Test
  void uploadsByColumnNameWithDefaults() throws SQLException {
    sql.update("CREATE TABLE events (tag text DEFAULT 'none', device int)");
    upload("events", 20).finish();
    assertThat(sql.rows("SELECT tag, count(*), max(device) FROM events GROUP BY tag"))
        .containsExactly("none|100000|99999");
  }

  @Test
  void aFailedUploadLeavesNothing() throws SQLException {
    sql.update("CREATE TABLE events (device smallint)");
    assertThatThrownBy(() -> upload("events", 20).finish()).hasMessageContaining("[22003]");
    assertThatThrownBy(() -> upload("missing", 1).finish()).hasMessageContaining("[42P01]");
    assertThat(sql.rows("SELECT count(*) FROM events")).containsExactly("0");
  }

  @Test
  void anUploadThatIsBrokenOffLeavesNothing() throws Exception {
    sql.update("CREATE TABLE events (device bigint)");
    Upload upload = upload("events", 3);
    sql.awaitRunning(1);
    upload.stream().error(new IllegalStateException("the script crashed"));
    sql.awaitRunning(0);
    assertThat(sql.rows("SELECT count(*) FROM events")).containsExactly("0");
  }

  @Test
  void aStalledUploadTimesOut() throws Exception {
    sql.update("CREATE TABLE events (device bigint)");
    var _ = info("SET statement_timeout = 200");
    assertThatThrownBy(upload("events", 1).stream()::getResult)
        .hasMessageContaining("statement timeout");
  }

  /// Without backpressure the query would run to its end, or out of memory.
  @Test
  void aQueryWaitsForItsClientAndEndsWithIt() throws Exception {
    var _ = info("SET statement_timeout = '2s'");
    Ticket ticket = ticket(info("SELECT repeat('x', 1000) FROM generate_series(1, 100000)"));
    try (FlightStream stream = client.getStream(ticket, token)) {
      assertThat(stream.next()).isTrue();
      sql.awaitRunning(0);
      assertThatThrownBy(
              () -> {
                while (stream.next()) {}
              })
          .hasMessageContaining("statement timeout");
    }
  }

  @Test
  void errorsCarryTheStatusThatClientsMap() {
    assertThat(status(() -> info("SELEC 1"))).isEqualTo(FlightStatusCode.INVALID_ARGUMENT);
    assertThat(status(() -> info("SELECT * FROM missing"))).isEqualTo(FlightStatusCode.NOT_FOUND);
    assertThat(status(() -> client.getInfo(FlightDescriptor.command(new byte[] {-1}), token)))
        .isEqualTo(FlightStatusCode.INVALID_ARGUMENT);
    assertThat(status(() -> client.getInfo(FlightDescriptor.path("a", "b", "c"), token)))
        .isEqualTo(FlightStatusCode.INVALID_ARGUMENT);
    assertThat(
            status(() -> client.doAction(new Action("unknown"), token).forEachRemaining(_ -> {})))
        .isEqualTo(FlightStatusCode.UNIMPLEMENTED);
  }

  @Test
  void everyCallNeedsAToken() throws InterruptedException {
    Ticket ticket = ticket(info("SELECT 1"));
    try (FlightClient stranger = connect()) {
      assertThat(
              Stream.<Runnable>of(
                      () -> stranger.getInfo(FlightDescriptor.path("t")),
                      () -> stranger.getStream(ticket).next(),
                      () -> stranger.listFlights(Criteria.ALL).forEach(_ -> {}),
                      () -> stranger.doAction(new Action("CloseSession")).forEachRemaining(_ -> {}))
                  .map(PlainFlightTest::status))
          .containsOnly(FlightStatusCode.UNAUTHENTICATED);
    }
  }

  @Test
  void aTokenLogsJdbcInUntilItsSessionIsClosed() throws Exception {
    String bearer = authorization.substring("Bearer ".length());
    try (var jdbc =
        new Jdbc(DriverManager.getConnection(Jdbc.url(warehouse.port()) + "&token=" + bearer))) {
      assertThat(jdbc.rows("SELECT 1")).containsExactly("1");
      var _ = client.closeSession(new CloseSessionRequest(), token);
      assertThatThrownBy(() -> jdbc.rows("SELECT 1")).hasStackTraceContaining("[28000]");
    }
  }

  @Test
  void takesOnlyItsOwnCatalogAsASessionOption() {
    assertThat(setOption("catalog", "skein").hasErrors()).isFalse();
    assertThat(setOption("catalog", "other").getErrors()).containsOnlyKeys("catalog");
    assertThat(setOption("colour", "blue").getErrors()).containsOnlyKeys("colour");
  }

  private SetSessionOptionsResult setOption(String name, String value) {
    var options = Map.of(name, SessionOptionValueFactory.makeSessionOptionValue(value));
    return client.setSessionOptions(new SetSessionOptionsRequest(options), token);
  }

  @Test
  void aHandleOutlivesItsEviction() throws Exception {
    var flightSql = new FlightSqlClient(client);
    FlightSqlClient.PreparedStatement first = flightSql.prepare("SELECT 42", token);
    String large = "SELECT 1 -- " + "x".repeat(200_000);
    for (int leaked = 0; leaked < 8; leaked++) {
      var _ = flightSql.prepare(large, token);
    }
    assertThat(read(first.execute(token))).containsExactly("42");
    assertThat(flightSql.executeUpdate("CREATE TABLE t AS SELECT 1", token)).isEqualTo(1);
  }

  private record Upload(FlightClient.ClientStreamListener stream) {
    void finish() {
      stream.completed();
      stream.getResult();
    }
  }

  /// Sends the column `device`, counting up from 0, and leaves the call open.
  private Upload upload(String table, int batches) {
    try (var devices = new BigIntVector("device", allocator);
        var root = VectorSchemaRoot.of(devices)) {
      var stream =
          client.startPut(FlightDescriptor.path(table), root, new AsyncPutListener(), token);
      for (long batch = 0; batch < batches; batch++) {
        devices.allocateNew(ROWS_PER_BATCH);
        for (int row = 0; row < ROWS_PER_BATCH; row++) {
          devices.set(row, batch * ROWS_PER_BATCH + row);
        }
        root.setRowCount(ROWS_PER_BATCH);
        stream.putNext();
      }
      return new Upload(stream);
    }
  }

  private FlightClient connect() {
    return FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", warehouse.port()))
        .intercept(_ -> new TokenReader())
        .build();
  }

  private final class TokenReader implements FlightClientMiddleware {
    @Override
    public void onHeadersReceived(CallHeaders headers) {
      if (headers.containsKey("authorization")) {
        authorization = headers.get("authorization");
      }
    }

    @Override
    public void onBeforeSendingHeaders(CallHeaders headers) {}

    @Override
    public void onCallCompleted(CallStatus status) {}
  }

  private FlightInfo info(String text) {
    return client.getInfo(FlightDescriptor.command(text.getBytes(UTF_8)), token);
  }

  private static Ticket ticket(FlightInfo info) {
    return Iterables.getOnlyElement(info.getEndpoints()).getTicket();
  }

  private List<String> read(FlightInfo info) throws Exception {
    return read(ticket(info));
  }

  /// The values of the first column.
  private List<String> read(Ticket ticket) throws Exception {
    try (FlightStream stream = client.getStream(ticket, token)) {
      var values = new ArrayList<String>();
      while (stream.next()) {
        for (int row = 0; row < stream.getRoot().getRowCount(); row++) {
          values.add(String.valueOf(stream.getRoot().getVector(0).getObject(row)));
        }
      }
      return values;
    }
  }

  private static FlightStatusCode status(Runnable call) {
    try {
      call.run();
      return FlightStatusCode.OK;
    } catch (FlightRuntimeException e) {
      return e.status().code();
    }
  }
}
