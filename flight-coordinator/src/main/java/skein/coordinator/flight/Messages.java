package skein.coordinator.flight;

import com.google.common.collect.Maps;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flight.sql.impl.FlightSql;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Reads the Flight SQL messages in descriptors, tickets and actions.
final class Messages {
  private static final String TYPE_URL_PREFIX = "type.googleapis.com/";

  /// An `Any` starts with the tag and the length of its type's address.
  private static final int TYPE_URL_OFFSET = 2;

  private static final ByteString FLIGHT_SQL_URL =
      ByteString.copyFromUtf8(TYPE_URL_PREFIX + FlightSql.getDescriptor().getPackage() + ".");

  private static final Map<String, Message> SUPPORTED =
      Maps.uniqueIndex(
          List.of(
              FlightSql.ActionBeginSavepointRequest.getDefaultInstance(),
              FlightSql.ActionBeginTransactionRequest.getDefaultInstance(),
              FlightSql.ActionClosePreparedStatementRequest.getDefaultInstance(),
              FlightSql.ActionCreatePreparedStatementRequest.getDefaultInstance(),
              FlightSql.ActionEndSavepointRequest.getDefaultInstance(),
              FlightSql.ActionEndTransactionRequest.getDefaultInstance(),
              FlightSql.CommandGetCatalogs.getDefaultInstance(),
              FlightSql.CommandGetCrossReference.getDefaultInstance(),
              FlightSql.CommandGetDbSchemas.getDefaultInstance(),
              FlightSql.CommandGetExportedKeys.getDefaultInstance(),
              FlightSql.CommandGetImportedKeys.getDefaultInstance(),
              FlightSql.CommandGetPrimaryKeys.getDefaultInstance(),
              FlightSql.CommandGetSqlInfo.getDefaultInstance(),
              FlightSql.CommandGetTableTypes.getDefaultInstance(),
              FlightSql.CommandGetTables.getDefaultInstance(),
              FlightSql.CommandPreparedStatementQuery.getDefaultInstance(),
              FlightSql.CommandPreparedStatementUpdate.getDefaultInstance(),
              FlightSql.CommandStatementQuery.getDefaultInstance(),
              FlightSql.CommandStatementUpdate.getDefaultInstance(),
              FlightSql.TicketStatementQuery.getDefaultInstance()),
          message -> TYPE_URL_PREFIX + message.getDescriptorForType().getFullName());

  private Messages() {}

  /// Whatever is not a Flight SQL message is SQL text, and is returned as a statement query.
  static Message read(byte[] encoded) {
    ByteString bytes = ByteString.copyFrom(encoded);
    if (bytes.size() < TYPE_URL_OFFSET
        || !bytes.substring(TYPE_URL_OFFSET).startsWith(FLIGHT_SQL_URL)) {
      return query(text(bytes));
    }
    try {
      Any any = Any.parseFrom(bytes);
      Message type = SUPPORTED.get(any.getTypeUrl());
      if (type == null) {
        throw SqlError.unsupported(any.getTypeUrl().substring(FLIGHT_SQL_URL.size()));
      }
      return type.getParserForType().parseFrom(any.getValue());
    } catch (InvalidProtocolBufferException e) {
      throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "malformed Flight SQL message").causedBy(e);
    }
  }

  static <T extends Message> T read(byte[] encoded, Class<T> type) {
    Message message = read(encoded);
    if (!type.isInstance(message)) {
      throw misplaced(message);
    }
    return type.cast(message);
  }

  static byte[] write(Message message) {
    return Any.pack(message).toByteArray();
  }

  /// Plain Flight has no way to name a transaction, so its statements run in that of their session.
  static Message query(String sql) {
    return FlightSql.CommandStatementQuery.newBuilder()
        .setQuery(sql)
        .setTransactionId(ByteString.EMPTY)
        .build();
  }

  static String text(ByteString bytes) {
    if (!bytes.isValidUtf8()) {
      throw SqlError.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "the statement is not valid UTF-8");
    }
    return bytes.toStringUtf8();
  }

  static SqlError misplaced(Message message) {
    return SqlError.of(
        SqlState.PROTOCOL_VIOLATION,
        "%s cannot be used in this call",
        message.getDescriptorForType().getName());
  }
}
