package skein.coordinator.flight;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Reader;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.arrow.ArrowBatches;
import skein.engine.arrow.ArrowTypes;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.sql.command.Field;

/// The rows of a DoPut. A thread of its own receives and converts them, because a wait inside
/// Flight can only be ended by an interrupt, which the engine's workers must never get.
final class UploadStream implements BatchSource {
  private static final int QUEUED_BATCHES = 2;
  private static final Batch END = new Batch(0, List.of());

  private final FlightStream stream;
  private final Cancellation cancellation;
  private final List<Field> fields;
  private final BlockingQueue<Batch> received = new ArrayBlockingQueue<>(QUEUED_BATCHES);
  private final Thread receiver = Thread.ofVirtual().name("upload").unstarted(this::receive);
  private volatile boolean closed;

  UploadStream(FlightStream stream, Cancellation cancellation) {
    this.stream = stream;
    this.cancellation = cancellation;
    this.fields = fieldsOf(stream);
    receiver.start();
    cancellation.onCancel(_ -> receiver.interrupt());
  }

  static List<Field> fieldsOf(FlightStream stream) {
    var sent = stream.getSchema().getFields();
    DictionaryProvider dictionaries = stream.getDictionaryProvider();
    return sent.stream()
        .map(field -> new Field(field.getName(), ArrowTypes.sqlType(field, dictionaries)))
        .toList();
  }

  /// Waits on this thread for a batch that has rows. Returns null at the end.
  static @Nullable Batch next(FlightStream stream) {
    try {
      while (stream.next()) {
        if (stream.getRoot().getRowCount() > 0) {
          return ArrowBatches.read(stream.getRoot(), stream.getDictionaryProvider());
        }
      }
      return null;
    } catch (FlightRuntimeException e) {
      throw brokenOff(e);
    }
  }

  private static SqlError brokenOff(Exception cause) {
    return SqlError.of(SqlState.QUERY_CANCELED, "the upload was broken off").causedBy(cause);
  }

  List<Field> fields() {
    return fields;
  }

  @Override
  public int maxReaders() {
    return 1;
  }

  @Override
  public Reader open() {
    return () -> {
      cancellation.check();
      Batch batch = Uninterruptibles.takeUninterruptibly(received);
      cancellation.check();
      return batch.rowCount() == 0 ? null : batch;
    };
  }

  @Override
  public void close() {
    closed = true;
    receiver.interrupt();
    Uninterruptibles.joinUninterruptibly(receiver);
  }

  private void receive() {
    try {
      for (Batch batch = next(stream); batch != null; batch = next(stream)) {
        received.put(batch);
      }
      received.put(END);
    } catch (InterruptedException e) {
      abandon(brokenOff(e));
    } catch (RuntimeException | Error e) {
      abandon(SqlError.from(e));
    }
  }

  /// Cancels before it wakes the reader, so that half an upload is never taken for a whole one.
  private void abandon(SqlError reason) {
    // A statement that closed its source has ended, or has a failure of its own to report.
    if (!closed) {
      cancellation.cancel(reason);
    }
    received.clear();
    received.add(END);
  }
}
