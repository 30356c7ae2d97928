package skein.coordinator.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightProducer.StreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import skein.coordinator.session.Session;
import skein.coordinator.statement.ParameterRows;
import skein.coordinator.statement.Prepared;
import skein.coordinator.statement.Statements;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.sql.command.Field;

/// Serves DoPut: updates, parameters for prepared statements, and uploads into a table.
final class Puts {
  private static final long MAX_PARAMETER_BYTES = 128 << 20;

  private final Statements statements;
  private final Handles handles;
  private final BufferAllocator allocator;

  Puts(Statements statements, Handles handles, BufferAllocator allocator) {
    this.statements = statements;
    this.handles = handles;
    this.allocator = allocator;
  }

  void serve(Session session, FlightStream stream, StreamListener<PutResult> replies) {
    OptionalLong rowCount;
    try (var client = new ClientWatch()) {
      rowCount = put(session, stream, client.cancellation());
    }
    rowCount.ifPresent(count -> reply(count, replies));
    replies.onCompleted();
  }

  /// Returns the update count, unless the call only binds parameters.
  private OptionalLong put(Session session, FlightStream stream, Cancellation cancellation) {
    FlightDescriptor descriptor = stream.getDescriptor();
    if (!descriptor.isCommand()) {
      try (var upload = new UploadStream(stream, cancellation)) {
        List<String> table = TablePaths.checked(descriptor.getPath());
        return OptionalLong.of(
            statements.upload(session, table, upload.fields(), upload, cancellation));
      }
    }
    Message command = Messages.read(descriptor.getCommand());
    return switch (command) {
      // This comes without a schema, so the stream must not be touched.
      case FlightSql.CommandStatementUpdate update ->
          update(
              session,
              handles.prepare(
                  session,
                  update.getQuery(),
                  update.hasTransactionId() ? update.getTransactionId() : null),
              ParameterRows.NONE,
              cancellation);
      case FlightSql.CommandStatementQuery text ->
          update(session, handles.prepare(session, text), parameters(stream), cancellation);
      case FlightSql.CommandPreparedStatementUpdate update ->
          update(
              session,
              handles.get(session, update.getPreparedStatementHandle()).statement(),
              parameters(stream),
              cancellation);
      case FlightSql.CommandPreparedStatementQuery query -> {
        ByteString handle = query.getPreparedStatementHandle();
        Prepared statement = handles.get(session, handle).statement();
        handles.put(session, handle, new Handles.Bound(statement, parameters(stream)));
        yield OptionalLong.empty();
      }
      default -> throw Messages.misplaced(command);
    };
  }

  private OptionalLong update(
      Session session, Prepared statement, ParameterRows parameters, Cancellation cancellation) {
    return OptionalLong.of(statements.update(session, statement, parameters, cancellation));
  }

  private static ParameterRows parameters(FlightStream stream) {
    List<SqlType> types = UploadStream.fieldsOf(stream).stream().map(Field::type).toList();
    if (types.isEmpty()) {
      return ParameterRows.NONE;
    }
    var rows = new BatchBuilder(types, 1);
    long bytes = 0;
    for (Batch batch = UploadStream.next(stream);
        batch != null;
        batch = UploadStream.next(stream)) {
      bytes += batch.sizeBytes();
      if (bytes > MAX_PARAMETER_BYTES) {
        throw SqlError.of(
                SqlState.PROGRAM_LIMIT_EXCEEDED,
                "the parameters of one execution exceed %d MB",
                MAX_PARAMETER_BYTES >> 20)
            .hint("Send smaller batches, or upload the rows to the table's path.");
      }
      rows.append(batch);
    }
    return new ParameterRows(types, rows.build());
  }

  private void reply(long count, StreamListener<PutResult> replies) {
    byte[] result =
        FlightSql.DoPutUpdateResult.newBuilder().setRecordCount(count).build().toByteArray();
    try (ArrowBuf buffer = allocator.buffer(result.length)) {
      buffer.writeBytes(result);
      replies.onNext(PutResult.metadata(buffer));
    }
  }
}
