package skein.segment.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.netty.NettyServerBuilder;
import java.security.MessageDigest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.auth2.CallHeaderAuthenticator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.SegmentClient;

/// A segment's port.
public final class SegmentService implements AutoCloseable {
  /// A sender waits while this much of a stream is still in its own process.
  private static final int SEND_BUFFER_BYTES = 512 << 10;

  /// Platform threads, so that busy workers cannot delay a cancellation. Flight would shut down an
  /// executor of its own while calls still arrive.
  private static final ExecutorService CALLS =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("skein-port-", 0).daemon().factory());

  private final FlightPort port;

  private SegmentService(FlightPort port) {
    this.port = port;
  }

  /// @param segment does the work; calls wait until it is there
  public static SegmentService open(
      ListenOptions options, String secret, CompletableFuture<SegmentClient> segment) {
    if (options.advertisedHost() == null
        && options.tls() != null
        && !options.listen().isUnresolved()
        && options.listen().getAddress().isAnyLocalAddress()) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "a segment that listens on all addresses needs a host name to advertise");
    }
    // Never closed: it holds nothing once the calls have ended, which gRPC does in its own time.
    BufferAllocator allocator = new RootAllocator();
    var producer = new SegmentProducer(segment, allocator);
    return new SegmentService(
        FlightPort.open(options, allocator, producer, builder -> configure(builder, secret)));
  }

  private static void configure(FlightServer.Builder builder, String secret) {
    Consumer<NettyServerBuilder> transport =
        netty ->
            netty
                .flowControlWindow(Wire.WINDOW_BYTES)
                .keepAliveTime(Wire.PING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
                .keepAliveTimeout(Wire.PING_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .permitKeepAliveTime(Wire.PING_INTERVAL.toMillis() / 2, TimeUnit.MILLISECONDS);
    builder
        .headerAuthenticator(headers -> authenticate(headers, secret))
        .executor(CALLS)
        .backpressureThreshold(SEND_BUFFER_BYTES)
        .setMaxHeaderListSize(8 << 10)
        .transportHint("grpc.builderConsumer", transport);
  }

  private static CallHeaderAuthenticator.AuthResult authenticate(
      CallHeaders headers, String secret) {
    String given = headers.get(Auth2Constants.AUTHORIZATION_HEADER);
    byte[] expected = (Auth2Constants.BEARER_PREFIX + secret).getBytes(UTF_8);
    if (given == null || !MessageDigest.isEqual(expected, given.getBytes(UTF_8))) {
      throw CallStatus.UNAUTHENTICATED
          .withDescription("this is a segment's port, which only its own cluster may use")
          .toRuntimeException();
    }
    return () -> "cluster";
  }

  public int port() {
    return port.port();
  }

  public String address() {
    return port.address();
  }

  @Override
  public void close() {
    port.close();
  }
}
