package skein.coordinator.flight;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import io.grpc.Attributes;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerTransportFilter;
import io.grpc.Status;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Session;

/// Notices when the last connection over which a session was used has ended. Apache's JDBC driver
/// closes without a word, and so does a client that dies: their transactions must not keep locks.
final class Connections extends ServerTransportFilter implements ServerInterceptor {
  private static final Attributes.Key<Connection> CONNECTION =
      Attributes.Key.create("skein-connection");

  /// gRPC's clients hang up after 30 minutes without a call, and come back when they have one.
  private static final Duration DOZE = Duration.ofMinutes(29);

  interface Listener {
    /// Must not wait.
    ///
    /// @param isDozing whether the client was so long silent that it may only be saving a
    ///   connection
    void disconnected(Session session, boolean isDozing);
  }

  private static final class Connection {
    /// Weak, because a client may log in any number of times.
    final Set<Session> sessions = Collections.newSetFromMap(new WeakHashMap<>());

    long lastCallNanos;
    boolean hasEnded;
  }

  private final Listener listener;
  private final ConcurrentMap<Session, Integer> counts = new MapMaker().weakKeys().makeMap();

  Connections(Listener listener) {
    this.listener = listener;
  }

  @Override
  public Attributes transportReady(Attributes transport) {
    return transport.toBuilder().set(CONNECTION, new Connection()).build();
  }

  /// Runs after Flight's middleware, which has found the session.
  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Session session = Caller.current().session();
    Connection connection = requireNonNull(call.getAttributes().get(CONNECTION));
    synchronized (connection) {
      if (connection.hasEnded) {
        call.close(Status.CANCELLED, new Metadata());
        return new ServerCall.Listener<>() {};
      }
      connection.lastCallNanos = System.nanoTime();
      if (connection.sessions.add(session)) {
        counts.merge(session, 1, Integer::sum);
      }
    }
    return next.startCall(call, headers);
  }

  @Override
  public void transportTerminated(@Nullable Attributes transport) {
    Connection connection = transport == null ? null : transport.get(CONNECTION);
    if (connection == null) {
      return;
    }
    synchronized (connection) {
      connection.hasEnded = true;
      boolean isDozing = System.nanoTime() - connection.lastCallNanos >= DOZE.toNanos();
      for (Session session : connection.sessions) {
        if (counts.computeIfPresent(session, (_, count) -> count == 1 ? null : count - 1) == null) {
          listener.disconnected(session, isDozing);
        }
      }
    }
  }
}
