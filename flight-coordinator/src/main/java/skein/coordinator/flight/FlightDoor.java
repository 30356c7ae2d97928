package skein.coordinator.flight;

import com.google.common.base.Ticker;
import io.grpc.netty.NettyServerBuilder;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.cluster.Periodic;
import skein.coordinator.session.BearerTokens;
import skein.coordinator.session.Logins;
import skein.coordinator.statement.Statements;
import skein.segment.flight.FlightPort;
import skein.segment.flight.ListenOptions;

/// The port on which clients speak Flight. It is bound first, because its address is needed to join
/// the cluster, and refuses calls until it is given the statement layer.
public final class FlightDoor implements AutoCloseable {
  private static final int MAX_MESSAGE_BYTES = 256 << 20;
  private static final int MAX_HEADER_BYTES = 64 << 10;

  /// Parsing and planning recurse over a statement. Only the part that is used takes memory.
  private static final long STACK_BYTES = 16 << 20;

  /// A client that is silent for this long is pinged, and is gone if as long passes again.
  private static final Duration KEEP_ALIVE = Duration.ofMinutes(1);

  private static final Duration EXPIRY_PAUSE = Duration.ofMinutes(1);
  private static final Logger LOG = LoggerFactory.getLogger(FlightDoor.class);

  /// Platform threads, which the system schedules even while the engine's workers hold every
  /// carrier of virtual threads: a busy warehouse still hears a cancel.
  private final ExecutorService calls =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("client-call-", 0).daemon().stackSize(STACK_BYTES).factory());

  private final BufferAllocator allocator = new RootAllocator();
  private final BearerTokens tokens =
      new BearerTokens(Ticker.systemTicker(), session -> later(all -> all.end(session)));
  private final HeldResults results = new HeldResults();
  private final Gate gate = new Gate();
  private final FlightPort port;
  private final Periodic expiry;
  private volatile @Nullable Sessions sessions;

  public FlightDoor(ListenOptions listen, Logins logins) {
    port = FlightPort.open(listen, allocator, gate, server -> configure(server, logins));
    expiry =
        new Periodic(
            "skein-expiry",
            EXPIRY_PAUSE,
            () -> {
              tokens.expire();
              results.expire();
            });
  }

  /// Ending a session waits for the segments, which the threads that notice its end must not.
  private void later(Consumer<Sessions> action) {
    Sessions served = sessions;
    if (served != null) {
      calls.execute(
          () -> {
            try {
              action.accept(served);
            } catch (RuntimeException e) {
              LOG.warn("Could not clean up after a client", e);
            }
          });
    }
  }

  private void configure(FlightServer.Builder server, Logins logins) {
    var connections =
        new Connections((session, isDozing) -> later(all -> all.disconnected(session, isDozing)));
    var threads = new CallThreads(calls, gate::isInstant);
    Consumer<NettyServerBuilder> watching =
        transport ->
            transport
                .directExecutor()
                .callExecutor(threads)
                .intercept(threads)
                .addTransportFilter(connections)
                .intercept(connections)
                .keepAliveTime(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS)
                .keepAliveTimeout(KEEP_ALIVE.toSeconds(), TimeUnit.SECONDS);
    server
        .executor(calls)
        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
        .setMaxHeaderListSize(MAX_HEADER_BYTES)
        .transportHint("grpc.builderConsumer", watching)
        .middleware(Caller.KEY, new Caller.Authenticator(logins, tokens));
  }

  public void serve(Statements statements) {
    var handles = new Handles(statements);
    var served = new Sessions(statements, handles, results);
    sessions = served;
    var actions = new Actions(statements.transactions(), handles, tokens, served);
    gate.open(new Producer(statements, handles, results, actions, allocator, calls));
  }

  public int port() {
    return port.port();
  }

  /// The URI by which clients reach this door.
  public String address() {
    return port.address();
  }

  @Override
  public void close() {
    sessions = null;
    expiry.close();
    port.close();
    calls.close();
    allocator.close();
  }
}
