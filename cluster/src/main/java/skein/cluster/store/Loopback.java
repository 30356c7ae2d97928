package skein.cluster.store;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.stream.Stream;

/// Tells which traffic stays on this machine, and so may go without TLS.
public final class Loopback {
  private Loopback() {}

  public static boolean includes(String host) {
    try {
      return Stream.of(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    } catch (UnknownHostException e) {
      return false;
    }
  }
}
