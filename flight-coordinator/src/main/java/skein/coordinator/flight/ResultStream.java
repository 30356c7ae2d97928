package skein.coordinator.flight;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import skein.coordinator.statement.Prepared;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.arrow.ArrowBatches;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuilder;
import skein.sql.command.Field;

/// Sends a query's rows as the answer to DoGet. The engine's small batches are gathered into
/// messages of a size that Flight moves well, and workers wait while the client is behind.
final class ResultStream implements BatchSink, AutoCloseable {
  private static final int TARGET_MESSAGE_BYTES = 1 << 20;
  private static final int MAX_MESSAGE_ROWS = 65_536;

  /// A client that stops reading holds its query's memory and snapshot for this long at most.
  private static final Duration MAX_STALL = Duration.ofMinutes(30);

  private final ServerStreamListener listener;
  private final VectorSchemaRoot root;
  private final List<SqlType> types;

  private final Cancellation cancellation;
  private final Semaphore wakeUps;

  private @Nullable BatchBuilder gathered;
  private long gatheredBytes;
  private boolean hasStarted;

  /// @param wakeUps released whenever the listener becomes ready
  ResultStream(
      ServerStreamListener listener,
      Semaphore wakeUps,
      Prepared statement,
      BufferAllocator allocator,
      Cancellation cancellation) {
    this.listener = listener;
    this.root = VectorSchemaRoot.create(Schemas.ofResult(statement), allocator);
    this.types = statement.fields().stream().map(Field::type).toList();

    this.cancellation = cancellation;
    this.wakeUps = wakeUps;
    cancellation.onCancel(_ -> wakeUps.release());
  }

  @Override
  public Writer open() {
    return this::gather;
  }

  private synchronized boolean gather(Batch batch) {
    int rowCount = batch.rowCount();
    long bytesPerRow = Math.max(1, batch.sizeBytes() / rowCount);
    for (int from = 0; from < rowCount; ) {
      if (gathered == null) {
        gathered = new BatchBuilder(types, rowCount - from);
      }
      long rowsThatFit = Math.ceilDiv(TARGET_MESSAGE_BYTES - gatheredBytes, bytesPerRow);
      int to = (int) Math.min(rowCount, from + rowsThatFit);
      gathered.append(batch, from, to);
      gatheredBytes += (to - from) * bytesPerRow;
      from = to;
      if (gatheredBytes >= TARGET_MESSAGE_BYTES || gathered.rowCount() >= MAX_MESSAGE_ROWS) {
        send(gathered.build());
      }
    }
    return true;
  }

  /// Sends the rest.
  synchronized void finish() {
    if (gathered != null) {
      send(gathered.build());
    }
    start();
  }

  @Override
  public synchronized void close() {
    root.close();
  }

  private void start() {
    if (!hasStarted) {
      hasStarted = true;
      listener.start(root);
    }
  }

  private void send(Batch batch) {
    gathered = null;
    gatheredBytes = 0;
    // Converted first, so that the schema and a small result can share a packet.
    ArrowBatches.write(batch, types, root);
    start();
    awaitClient();
    listener.putNext();
  }

  private void awaitClient() {
    wakeUps.drainPermits();
    cancellation.check();
    while (!listener.isReady()) {
      if (!Uninterruptibles.tryAcquireUninterruptibly(wakeUps, MAX_STALL)) {
        throw SqlError.of(
            SqlState.QUERY_CANCELED,
            "canceling statement because its rows were not read for %d minutes",
            MAX_STALL.toMinutes());
      }
      cancellation.check();
    }
  }
}
