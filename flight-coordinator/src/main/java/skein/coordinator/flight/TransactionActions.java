package skein.coordinator.flight;

import com.google.protobuf.ByteString;
import java.util.Optional;
import org.apache.arrow.flight.sql.impl.FlightSql;
import skein.coordinator.statement.NamedTransactions;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Flight SQL's actions for transactions and savepoints.
final class TransactionActions {
  private final NamedTransactions transactions;

  TransactionActions(NamedTransactions transactions) {
    this.transactions = transactions;
  }

  Optional<byte[]> begin(Caller caller, byte[] body) {
    var _ = Messages.read(body, FlightSql.ActionBeginTransactionRequest.class);
    ByteString id = ByteString.copyFromUtf8(transactions.begin(caller.session()));
    return Optional.of(
        Messages.write(
            FlightSql.ActionBeginTransactionResult.newBuilder().setTransactionId(id).build()));
  }

  Optional<byte[]> end(Caller caller, byte[] body) {
    var request = Messages.read(body, FlightSql.ActionEndTransactionRequest.class);
    String id = request.getTransactionId().toStringUtf8();
    try (var client = new ClientWatch()) {
      switch (request.getAction()) {
        case END_TRANSACTION_COMMIT ->
            transactions.commit(caller.session(), id, client.cancellation());
        case END_TRANSACTION_ROLLBACK ->
            transactions.rollBack(caller.session(), id, client.cancellation());
        case END_TRANSACTION_UNSPECIFIED, UNRECOGNIZED -> throw unspecified("commit or roll back");
      }
    }
    return Optional.empty();
  }

  Optional<byte[]> beginSavepoint(Caller caller, byte[] body) {
    var request = Messages.read(body, FlightSql.ActionBeginSavepointRequest.class);
    try (var client = new ClientWatch()) {
      String id =
          transactions.savepoint(
              caller.session(), request.getTransactionId().toStringUtf8(), client.cancellation());
      return Optional.of(
          Messages.write(
              FlightSql.ActionBeginSavepointResult.newBuilder()
                  .setSavepointId(ByteString.copyFromUtf8(id))
                  .build()));
    }
  }

  Optional<byte[]> endSavepoint(Caller caller, byte[] body) {
    var request = Messages.read(body, FlightSql.ActionEndSavepointRequest.class);
    String id = request.getSavepointId().toStringUtf8();
    try (var client = new ClientWatch()) {
      switch (request.getAction()) {
        case END_SAVEPOINT_RELEASE ->
            transactions.release(caller.session(), id, client.cancellation());
        case END_SAVEPOINT_ROLLBACK ->
            transactions.rollBackTo(caller.session(), id, client.cancellation());
        case END_SAVEPOINT_UNSPECIFIED, UNRECOGNIZED -> throw unspecified("release or roll back");
      }
    }
    return Optional.empty();
  }

  private static SqlError unspecified(String choice) {
    return SqlError.of(
        SqlState.PROTOCOL_VIOLATION, "the request does not say whether to %s", choice);
  }
}
