package skein.segment.flight;

import com.google.common.base.Throwables;
import io.grpc.ConnectivityState;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.ShardMap;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.core.type.SqlType;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Request;
import skein.segment.client.SegmentClient;
import skein.segment.motion.MotionChannel;
import skein.segment.motion.MotionId;

/// A segment in another process.
final class FlightSegmentClient implements SegmentClient, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FlightSegmentClient.class);

  /// Flight does not tell a client when its stream has room again.
  private static final Duration PUT_POLL = Duration.ofNanos(500_000);

  private final ShardMap.Segment segment;
  private final ManagedChannel channel;
  private final FlightClient flight;
  private final BufferAllocator allocator;
  private final CallOption credentials;

  FlightSegmentClient(
      ShardMap.Segment segment,
      ManagedChannel channel,
      BufferAllocator allocator,
      CallOption credentials) {
    this.segment = segment;
    this.channel = channel;
    this.flight = FlightGrpcUtils.createFlightClient(allocator, channel);
    this.allocator = allocator;
    this.credentials = credentials;
  }

  @Override
  public <R extends Record> R call(Request<R> request, Cancellation cancellation) {
    var action = new Action(Wire.ACTION, Json.write(request));
    var bodies = new ArrayList<byte[]>();
    try (Context.CancellableContext call = Context.ROOT.withCancellation()) {
      cancellation.onCancel(call::cancel);
      call.run(
          () -> {
            Iterator<Result> results = connected().doAction(action, credentials);
            results.forEachRemaining(result -> bodies.add(result.getBody()));
          });
    } catch (FlightRuntimeException e) {
      cancellation.check();
      throw lost(e);
    }
    SqlError.Report failure = Json.read(bodies.getFirst(), Wire.Verdict.class).failure();
    if (failure != null) {
      throw SqlError.of(failure);
    }
    return Json.read(bodies.get(1), request.replyType());
  }

  @Override
  public void subscribe(MotionId motion, List<SqlType> types, MotionChannel receiver) {
    var ticket = new Ticket(Json.write(new Wire.Motion(motion, types)));
    Thread.startVirtualThread(
        () -> {
          try {
            receive(connected().getStream(ticket, credentials), receiver);
          } catch (FlightRuntimeException e) {
            receiver.fail(lost(e));
          } catch (RuntimeException | Error e) {
            receiver.fail(SqlError.from(e));
          }
        });
  }

  private static void receive(FlightStream stream, MotionChannel receiver) {
    try {
      // The schema shows that the sender has the call. Cancelled before that, it might never know.
      var _ = stream.getSchema();
      receiver.onClose(() -> stream.cancel("no more rows are wanted", null));
      InboundStream.drain(stream, receiver);
    } finally {
      try {
        stream.close();
      } catch (Exception e) {
        LOG.trace("closing a stream repeats how it ended", e);
      }
    }
  }

  @Override
  public MotionChannel publish(MotionId motion, List<SqlType> types) {
    var descriptor = FlightDescriptor.command(Json.write(new Wire.Motion(motion, types)));
    var end = new PutEnd();
    FlightClient.ClientStreamListener stream = connected().startPut(descriptor, end, credentials);
    var outbound = new OutboundStream(stream, types, allocator, PUT_POLL, stream::error);
    var _ =
        end.ended.whenComplete(
            (_, failure) -> {
              if (failure == null) {
                outbound.closedByPeer();
              } else {
                outbound.brokenBy(lost(failure));
              }
            });
    return outbound;
  }

  /// After failed attempts gRPC waits up to two minutes, though the segment may be back already.
  private FlightClient connected() {
    if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      channel.enterIdle();
    }
    return flight;
  }

  private SqlError lost(Throwable failure) {
    if (Throwables.getRootCause(failure) instanceof OutOfMemoryError) {
      return SqlError.from(failure);
    }
    return SqlError.of(
            SqlState.CONNECTION_FAILURE,
            "cannot reach segment %d at %s: %s",
            segment.id(),
            segment.address(),
            Throwables.getRootCause(failure).getMessage())
        .causedBy(failure);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  /// Learns how a `DoPut` ended.
  private static final class PutEnd implements FlightClient.PutListener {
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    @Override
    public void getResult() {
      ended.join();
    }

    @Override
    public void onNext(PutResult result) {}

    @Override
    public void onError(Throwable failure) {
      ended.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
      ended.complete(true);
    }

    @Override
    public boolean isCancelled() {
      return ended.isDone();
    }
  }
}
