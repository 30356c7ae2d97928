package skein.segment.flight;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/// Where a server listens. Any address but a loopback one needs TLS.
///
/// @param listen port 0 takes any that is free
/// @param advertisedHost by which others reach it; null for the host of `listen`
public record ListenOptions(
    InetSocketAddress listen, @Nullable String advertisedHost, @Nullable Tls tls) {
  public static ListenOptions loopback(int port) {
    return new ListenOptions(
        new InetSocketAddress(InetAddress.getLoopbackAddress().getHostAddress(), port), null, null);
  }
}
