package skein.segment.flight;

import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightProducer.StreamListener;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.NoOpFlightProducer;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.Request;
import skein.segment.client.SegmentClient;
import skein.segment.motion.MotionChannel;

/// Turns Flight calls into calls of the segment in this process.
final class SegmentProducer extends NoOpFlightProducer {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentProducer.class);

  /// gRPC says when a server's stream has room, so this only guards against a lost wake-up.
  private static final Duration POLL = Duration.ofSeconds(1);

  private final CompletableFuture<SegmentClient> segment;
  private final BufferAllocator allocator;

  SegmentProducer(CompletableFuture<SegmentClient> segment, BufferAllocator allocator) {
    this.segment = segment;
    this.allocator = allocator;
  }

  @Override
  public void doAction(CallContext context, Action action, StreamListener<Result> results) {
    var cancellation = new Cancellation();
    var answered = new AtomicBoolean();
    // gRPC cancels a call's context when the caller cancels it or vanishes, and also when it ends.
    Context.current()
        .addListener(
            _ -> {
              if (!answered.get()) {
                cancellation.cancel(
                    SqlError.of(SqlState.QUERY_CANCELED, "the coordinator gave the statement up"));
              }
            },
            Runnable::run);
    Thread.startVirtualThread(
        () -> {
          List<byte[]> bodies = answer(action, cancellation);
          answered.set(true);
          if (context.isCancelled()) {
            return;
          }
          try {
            bodies.forEach(body -> results.onNext(new Result(body)));
            results.onCompleted();
          } catch (StatusRuntimeException e) {
            // The caller can give up at any moment, also between two parts of the reply.
            if (e.getStatus().getCode() != Status.Code.CANCELLED) {
              throw e;
            }
          }
        });
  }

  private List<byte[]> answer(Action action, Cancellation cancellation) {
    try {
      if (!action.getType().equals(Wire.ACTION)) {
        throw SqlError.of(
            SqlState.PROTOCOL_VIOLATION, "coordinator and segment are different versions of Skein");
      }
      Request<?> request = Json.read(action.getBody(), Request.class);
      Record reply = segment.join().call(request, cancellation);
      return List.of(Json.write(new Wire.Verdict(null)), Json.write(reply));
    } catch (RuntimeException | Error e) {
      SqlError error = SqlError.from(e);
      if (error.state() == SqlState.INTERNAL_ERROR) {
        LOG.error("a request failed", error);
      }
      return List.of(Json.write(new Wire.Verdict(error.report())));
    }
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener stream) {
    Wire.Motion motion = Json.read(ticket.getBytes(), Wire.Motion.class);
    var channel =
        new OutboundStream(
            stream, motion.types(), allocator, POLL, failure -> sendFailure(stream, failure));
    stream.setOnReadyHandler(channel::wake);
    // If it was the connection that broke, the receiver sees that too, and fails the query.
    stream.setOnCancelHandler(channel::closedByPeer);
    segment.join().subscribe(motion.id(), motion.types(), channel);
  }

  private void sendFailure(ServerStreamListener stream, SqlError failure) {
    byte[] json = Json.write(failure.report());
    ArrowBuf metadata = allocator.buffer(json.length);
    metadata.writeBytes(json);
    stream.putMetadata(metadata);
    stream.completed();
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream stream, StreamListener<PutResult> results) {
    return () -> {
      Wire.Motion motion = Json.read(stream.getDescriptor().getCommand(), Wire.Motion.class);
      MotionChannel receiver = segment.join().publish(motion.id(), motion.types());
      try {
        InboundStream.drain(stream, receiver);
      } catch (FlightRuntimeException e) {
        receiver.fail(
            SqlError.of(SqlState.CONNECTION_FAILURE, "the coordinator stopped sending rows"));
      } catch (RuntimeException | Error e) {
        receiver.fail(SqlError.from(e));
      }
    };
  }
}
