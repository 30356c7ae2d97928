package skein.coordinator.flight;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.CloseSessionResult;
import org.apache.arrow.flight.FlightConstants;
import org.apache.arrow.flight.NoOpSessionOptionValueVisitor;
import org.apache.arrow.flight.SessionOptionValue;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.types.pojo.Schema;
import skein.coordinator.session.BearerTokens;
import skein.coordinator.statement.NamedTransactions;
import skein.coordinator.statement.Prepared;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Serves DoAction: opens and closes prepared statements and transactions, and ends sessions.
final class Actions {
  private record Handler(ActionType type, BiFunction<Caller, byte[], Optional<byte[]>> body) {}

  private final Handles handles;
  private final BearerTokens tokens;
  private final Sessions sessions;
  private final List<Handler> handlers;

  Actions(NamedTransactions named, Handles handles, BearerTokens tokens, Sessions sessions) {
    this.handles = handles;
    this.tokens = tokens;
    this.sessions = sessions;
    var transactions = new TransactionActions(named);
    handlers =
        List.of(
            new Handler(FlightSqlUtils.FLIGHT_SQL_CREATE_PREPARED_STATEMENT, this::prepare),
            new Handler(FlightSqlUtils.FLIGHT_SQL_CLOSE_PREPARED_STATEMENT, this::closeStatement),
            new Handler(FlightSqlUtils.FLIGHT_SQL_BEGIN_TRANSACTION, transactions::begin),
            new Handler(FlightSqlUtils.FLIGHT_SQL_END_TRANSACTION, transactions::end),
            new Handler(FlightSqlUtils.FLIGHT_SQL_BEGIN_SAVEPOINT, transactions::beginSavepoint),
            new Handler(FlightSqlUtils.FLIGHT_SQL_END_SAVEPOINT, transactions::endSavepoint),
            new Handler(FlightConstants.SET_SESSION_OPTIONS, (_, request) -> setOptions(request)),
            new Handler(FlightConstants.CLOSE_SESSION, (caller, _) -> closeSession(caller)));
  }

  List<ActionType> types() {
    return handlers.stream().map(Handler::type).toList();
  }

  /// Returns the body of the action's result, if it has one.
  Optional<byte[]> perform(Caller caller, Action action) {
    for (Handler handler : handlers) {
      if (handler.type().getType().equals(action.getType())) {
        return handler.body().apply(caller, action.getBody());
      }
    }
    throw SqlError.unsupported("the action " + action.getType());
  }

  private Optional<byte[]> prepare(Caller caller, byte[] body) {
    var request = Messages.read(body, FlightSql.ActionCreatePreparedStatementRequest.class);
    Prepared statement =
        handles.prepare(
            caller.session(),
            request.getQuery(),
            request.hasTransactionId() ? request.getTransactionId() : null);
    var result =
        FlightSql.ActionCreatePreparedStatementResult.newBuilder()
            .setPreparedStatementHandle(
                handles.open(caller.session(), new Handles.Bound(statement)));
    // Clients read a schema that is left out as one without fields.
    if (statement.returnsRows()) {
      result.setDatasetSchema(serialize(Schemas.ofResult(statement)));
    }
    if (!statement.parameterTypes().isEmpty()) {
      result.setParameterSchema(serialize(Schemas.ofParameters(statement)));
    }
    return Optional.of(Messages.write(result.build()));
  }

  private Optional<byte[]> closeStatement(Caller caller, byte[] body) {
    var request = Messages.read(body, FlightSql.ActionClosePreparedStatementRequest.class);
    handles.close(caller.session(), request.getPreparedStatementHandle());
    return Optional.empty();
  }

  /// The only option is the catalog, of which there is one. Settings are changed with SET.
  private static Optional<byte[]> setOptions(byte[] body) {
    SetSessionOptionsRequest request;
    try {
      request = SetSessionOptionsRequest.deserialize(ByteBuffer.wrap(body));
    } catch (IOException | IllegalArgumentException e) {
      throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "malformed session options").causedBy(e);
    }
    var errors = new HashMap<String, SetSessionOptionsResult.Error>();
    request
        .getSessionOptions()
        .forEach(
            (name, value) -> {
              if (!name.equals("catalog")) {
                errors.put(name, error(SetSessionOptionsResult.ErrorValue.INVALID_NAME));
              } else if (!namesOurCatalog(value)) {
                errors.put(name, error(SetSessionOptionsResult.ErrorValue.INVALID_VALUE));
              }
            });
    return Optional.of(new SetSessionOptionsResult(errors).serialize().array());
  }

  private static boolean namesOurCatalog(SessionOptionValue value) {
    return Catalog.DATABASE.equals(
        value.acceptVisitor(
            new NoOpSessionOptionValueVisitor<String>() {
              @Override
              public String visit(String text) {
                return text;
              }
            }));
  }

  private static SetSessionOptionsResult.Error error(SetSessionOptionsResult.ErrorValue value) {
    return new SetSessionOptionsResult.Error(value);
  }

  private Optional<byte[]> closeSession(Caller caller) {
    tokens.revoke(caller.token());
    sessions.end(caller.session());
    return Optional.of(
        new CloseSessionResult(CloseSessionResult.Status.CLOSED).serialize().array());
  }

  private static ByteString serialize(Schema schema) {
    return ByteString.copyFrom(Schemas.serialize(schema));
  }
}
