package skein.coordinator.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.List;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.flight.sql.FlightSqlClient.Savepoint;
import org.apache.arrow.flight.sql.FlightSqlClient.Transaction;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import skein.coordinator.Jdbc;
import skein.coordinator.WarehouseTest;

/// Transactions as ADBC and other Flight SQL clients begin and end them.
class TransactionActionsTest extends WarehouseTest {
  private final BufferAllocator allocator = new RootAllocator();
  private FlightClient flight;
  private FlightSqlClient client;
  private CredentialCallOption token;

  @BeforeEach
  void logIn() throws SQLException {
    flight = connect();
    token = flight.authenticateBasicToken("skein", Jdbc.PASSWORD).orElseThrow();
    client = new FlightSqlClient(flight);
    sql.update("CREATE TABLE t (a int)");
  }

  private FlightClient connect() {
    return FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", warehouse.port()))
        .build();
  }

  @AfterEach
  void disconnect() throws Exception {
    client.close();
  }

  @Test
  void commitsWhatItsSavepointsKept() throws SQLException {
    Transaction transaction = client.beginTransaction(token);
    insert(1, transaction);
    Savepoint undone = client.beginSavepoint(transaction, "same", token);
    insert(2, transaction);
    assertThatThrownBy(() -> client.executeUpdate("DROP TABLE missing", transaction, token))
        .hasMessageContaining("[42P01]");
    rollBackTo(undone);
    Savepoint released = client.beginSavepoint(transaction, "same", token);
    insert(3, transaction);
    client.release(released, token);
    assertThatThrownBy(() -> rollBackTo(released)).hasMessageContaining("[3B001]");
    assertThat(stored()).isEmpty();
    client.commit(transaction, token);
    assertThat(stored()).containsExactly("1", "3");
    assertThatThrownBy(() -> insert(4, transaction)).hasMessageContaining("[25P01]");
    assertThatThrownBy(() -> client.commit(transaction, token)).hasMessageContaining("[25P01]");
  }

  @Test
  void aStatementThatNamesNoTransactionStandsAlone() throws SQLException {
    Transaction transaction = client.beginTransaction(token);
    assertThatThrownBy(() -> client.beginTransaction(token)).hasMessageContaining("[25001]");
    insert(1, transaction);
    client.executeUpdate("INSERT INTO t VALUES (2)", token);
    client.rollback(transaction, token);
    assertThat(stored()).containsExactly("2");
  }

  /// ADBC keeps a cursor's handle across commits.
  @Test
  void aPreparedStatementRunsInTheSessionsNextTransaction() throws SQLException {
    Transaction first = client.beginTransaction(token);
    var insert = client.prepare("INSERT INTO t VALUES (1)", first, token);
    insert.executeUpdate(token);
    client.commit(first, token);
    Transaction second = client.beginTransaction(token);
    insert.executeUpdate(token);
    client.rollback(second, token);
    assertThat(stored()).containsExactly("1");
  }

  @Test
  void commitInSqlKeepsTheHandle() throws SQLException {
    Transaction transaction = client.beginTransaction(token);
    insert(1, transaction);
    client.executeUpdate("COMMIT", transaction, token);
    insert(2, transaction);
    client.rollback(transaction, token);
    assertThat(stored()).containsExactly("1");
  }

  @Test
  void aFailedTransactionSaysSoWhenItIsCommitted() throws SQLException {
    Transaction transaction = client.beginTransaction(token);
    insert(1, transaction);
    assertThatThrownBy(() -> client.execute("SELEC", transaction, token))
        .hasMessageContaining("[42601]");
    assertThatThrownBy(() -> client.commit(transaction, token)).hasMessageContaining("[25P02]");
    client.rollback(transaction, token);
    assertThat(stored()).isEmpty();
  }

  @Test
  void closingTheSessionRollsBack() throws SQLException {
    insert(1, client.beginTransaction(token));
    client.closeSession(new CloseSessionRequest(), token);
    assertThat(sql.rows("SELECT * FROM skein.locks")).isEmpty();
    assertThat(stored()).isEmpty();
  }

  @Test
  void aClientThatComesBackLearnsThatItsTransactionIsGone() throws Exception {
    Transaction transaction = client.beginTransaction(token);
    insert(1, transaction);
    client.close();
    sql.await("SELECT state FROM skein.transactions", "failed");
    client = new FlightSqlClient(connect());
    assertThatThrownBy(() -> insert(2, transaction)).hasMessageContaining("[08006]");
    assertThatThrownBy(() -> client.commit(transaction, token)).hasMessageContaining("[08006]");
    assertThat(stored()).isEmpty();
  }

  @Test
  void aWriteThatReturnsRowsHappensOnceWhetherOrNotTheyAreRead() throws Exception {
    FlightInfo info = client.execute("INSERT INTO t VALUES (7) RETURNING a", token);
    assertThat(stored()).containsExactly("7");
    Ticket ticket = info.getEndpoints().getFirst().getTicket();
    try (FlightStream rows = client.getStream(ticket, token)) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getRoot().getVector(0).getObject(0)).isEqualTo(7);
    }
    assertThatThrownBy(() -> client.getStream(ticket, token).next())
        .hasMessageContaining("[24000]");
    assertThat(stored()).containsExactly("7");
  }

  /// Arrow's `FlightSqlClient.rollback(Savepoint)` asks for a release instead.
  private void rollBackTo(Savepoint savepoint) {
    var request =
        FlightSql.ActionEndSavepointRequest.newBuilder()
            .setSavepointId(ByteString.copyFrom(savepoint.getSavepointId()))
            .setAction(FlightSql.ActionEndSavepointRequest.EndSavepoint.END_SAVEPOINT_ROLLBACK)
            .build();
    var action =
        new Action(FlightSqlUtils.FLIGHT_SQL_END_SAVEPOINT.getType(), Messages.write(request));
    assertThat(flight.doAction(action, token)).isExhausted();
  }

  private void insert(int value, Transaction transaction) {
    assertThat(client.executeUpdate("INSERT INTO t VALUES (" + value + ")", transaction, token))
        .isEqualTo(1);
  }

  private List<String> stored() throws SQLException {
    return sql.rows("SELECT a FROM t ORDER BY a");
  }
}
