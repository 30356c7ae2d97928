package skein.app.command;

import com.google.common.net.HostAndPort;
import skein.app.server.AdministratorPassword;
import skein.segment.flight.ListenOptions;

final class Addresses {
  private Addresses() {}

  static HostAndPort of(ListenOptions listen, int port) {
    String host = listen.advertisedHost();
    return HostAndPort.fromParts(host == null ? listen.listen().getHostString() : host, port);
  }

  static String describe(ListenOptions listen, int port, AdministratorPassword password) {
    return describe(of(listen, port), listen.tls() != null, password);
  }

  /// Tells how clients reach a coordinator.
  static String describe(HostAndPort address, boolean tls, AdministratorPassword password) {
    return "Flight SQL on %s://%s, JDBC at jdbc:arrow-flight-sql://%s%s\nThe user is %s, and the password is %s."
        .formatted(
            tls ? "grpc+tls" : "grpc",
            address,
            address,
            tls ? "" : "?useEncryption=false",
            AdministratorPassword.USER,
            password.whereabouts());
  }
}
