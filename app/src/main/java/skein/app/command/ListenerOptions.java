package skein.app.command;

import com.google.common.net.HostAndPort;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.flight.ListenOptions;
import skein.segment.flight.Tls;

/// Where a server listens, and with which certificate.
final class ListenerOptions {
  @Option(
      names = "--listen",
      paramLabel = "HOST[:PORT]",
      description = "The address to listen on. Any but loopback needs TLS.")
  private String listen = Subcommand.LOOPBACK;

  @Option(
      names = "--advertise",
      paramLabel = "HOST",
      description = "The name by which others reach this host, if not that of --listen.")
  private @Nullable String advertise;

  @Option(
      names = "--tls-certificate",
      paramLabel = "PEM",
      description = "This server's certificate chain.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "PEM",
      description = "The certificate's key, in PKCS #8.")
  private @Nullable Path key;

  @Option(
      names = "--tls-ca",
      paramLabel = "PEM",
      description = "Certificates to trust for other servers and etcd, if not --tls-certificate.")
  private @Nullable Path trusted;

  /// @param defaultPort applies if `--listen` names none
  ListenOptions resolve(int defaultPort) {
    HostAndPort wanted = parse().withDefaultPort(defaultPort);
    var address = new InetSocketAddress(wanted.getHost(), wanted.getPort());
    if (address.isUnresolved()) {
      throw invalid("--listen names the unknown host " + wanted.getHost());
    }
    if (certificate == null && key == null) {
      return new ListenOptions(address, advertise, null);
    }
    if (certificate == null || key == null) {
      throw invalid("--tls-certificate and --tls-key must be given together");
    }
    return new ListenOptions(
        address, advertise, new Tls(certificate, key, trusted == null ? certificate : trusted));
  }

  @Nullable Path trustedCertificates() {
    return trusted;
  }

  private HostAndPort parse() {
    try {
      return HostAndPort.fromString(listen);
    } catch (IllegalArgumentException _) {
      throw invalid("--listen takes HOST or HOST:PORT, not " + listen);
    }
  }

  private static SqlError invalid(String reason) {
    return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", reason);
  }
}
