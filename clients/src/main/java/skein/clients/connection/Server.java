package skein.clients.connection;

import com.google.common.net.InetAddresses;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.Location;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Where a coordinator listens. A password travels in the clear only over loopback.
///
/// @param trustedCertificates a PEM file that replaces the system's, and turns TLS on for loopback
public record Server(String host, int port, @Nullable Path trustedCertificates) {
  /// Decided from the text alone, since a name could resolve differently when connecting.
  public boolean isLoopback() {
    return InetAddresses.isInetAddress(host)
        ? InetAddresses.forString(host).isLoopbackAddress()
        : host.equalsIgnoreCase("localhost");
  }

  FlightClient client(BufferAllocator allocator) throws IOException {
    boolean plain = trustedCertificates == null && isLoopback();
    byte[] trusted = trustedCertificates == null ? null : Files.readAllBytes(trustedCertificates);
    try {
      var builder =
          FlightClient.builder(
              allocator,
              plain ? Location.forGrpcInsecure(host, port) : Location.forGrpcTls(host, port));
      if (trusted != null) {
        builder.trustedCertificates(new ByteArrayInputStream(trusted));
      }
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw new ClientError("[08001] cannot connect to " + host + ": " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
