package skein.segment.flight;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.Location;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A listening Flight server, which is never open to the network without TLS.
public final class FlightPort implements AutoCloseable {
  private final FlightServer server;
  private final String address;

  private FlightPort(FlightServer server, String address) {
    this.server = server;
    this.address = address;
  }

  /// Fails with one line, and with 55006 if the port is in use.
  ///
  /// @param configure adds at least the authentication
  public static FlightPort open(
      ListenOptions options,
      BufferAllocator allocator,
      FlightProducer producer,
      Consumer<FlightServer.Builder> configure) {
    InetSocketAddress listen = options.listen();
    String host = listen.getHostString();
    Tls tls = options.tls();
    if (listen.isUnresolved()) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "cannot listen on unknown host %s", host);
    }
    if (tls == null && !listen.getAddress().isLoopbackAddress()) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "listening on %s needs a TLS certificate and key; only loopback addresses go without",
          host);
    }
    try {
      String boundHost = listen.getAddress().getHostAddress();
      var builder =
          FlightServer.builder(allocator, location(boundHost, listen.getPort(), tls), producer);
      if (tls != null) {
        builder.useTls(tls.certificate().toFile(), tls.key().toFile());
      }
      configure.accept(builder);
      String advertised = Objects.requireNonNullElse(options.advertisedHost(), host);
      var _ = location(advertised, listen.getPort(), tls);
      FlightServer server = builder.build().start();
      return new FlightPort(
          server, location(advertised, server.getPort(), tls).getUri().toString());
    } catch (IOException | RuntimeException e) {
      throw failure(listen, e);
    }
  }

  private static Location location(String host, int port, @Nullable Tls tls) {
    return tls == null ? Location.forGrpcInsecure(host, port) : Location.forGrpcTls(host, port);
  }

  private static SqlError failure(InetSocketAddress listen, Exception failure) {
    Throwable cause = Throwables.getRootCause(failure);
    String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    if (cause instanceof BindException && reason.contains("in use")) {
      return SqlError.of(
          SqlState.OBJECT_IN_USE,
          "port %d on %s is in use",
          listen.getPort(),
          listen.getHostString());
    }
    return SqlError.of(
            SqlState.IO_ERROR,
            "cannot listen on %s:%d: %s",
            listen.getHostString(),
            listen.getPort(),
            reason)
        .causedBy(failure);
  }

  public int port() {
    return server.getPort();
  }

  /// The URI by which others reach this port.
  public String address() {
    return address;
  }

  @Override
  public void close() {
    try {
      server.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
