package skein.cluster.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A jetcd client that never repeats a request by itself, since a repeated write could take effect
/// twice, and whose failures are [SqlError]s.
final class EtcdConnection implements AutoCloseable {
  /// Above the 7 s after which etcd itself gives a request up.
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

  /// Long enough for etcd to elect a new leader.
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
  private static final int MAX_LOGINS = 3;

  private final List<URI> endpoints;
  private final Client client;

  private EtcdConnection(List<URI> endpoints, ClientBuilder builder) {
    this.endpoints = endpoints;
    this.client = builder.build();
  }

  static EtcdConnection anonymous(List<URI> endpoints) {
    return new EtcdConnection(endpoints, builder(endpoints, null));
  }

  static EtcdConnection open(EtcdOptions options) {
    if (options.user().isEmpty() || options.password().isEmpty()) {
      throw SqlError.of(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "etcd needs a user and a password");
    }
    return new EtcdConnection(
        options.endpoints(),
        builder(options.endpoints(), options.trustedCertificates())
            .user(bytes(options.user()))
            .password(bytes(options.password())));
  }

  private static ClientBuilder builder(List<URI> endpoints, @Nullable Path trustedCertificates) {
    boolean encrypted = isEncrypted(endpoints);
    ClientBuilder builder =
        Client.builder()
            .endpoints(endpoints)
            .waitForReady(false)
            .retryMaxAttempts(0)
            .connectTimeout(PATIENCE)
            .maxInboundMessageSize(Integer.MAX_VALUE);
    if (!encrypted) {
      return builder;
    }
    try {
      return builder.sslContext(
          tls -> {
            if (trustedCertificates != null) {
              tls.trustManager(trustedCertificates.toFile());
            }
          });
    } catch (SSLException | IllegalArgumentException e) {
      throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE, "cannot set up TLS for etcd: %s", e.getMessage())
          .causedBy(e);
    }
  }

  private static boolean isEncrypted(List<URI> endpoints) {
    if (endpoints.isEmpty()
        || endpoints.stream().anyMatch(uri -> uri.getHost() == null || uri.getUserInfo() != null)) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE, "an etcd endpoint has the form https://host:2379");
    }
    if (endpoints.stream().allMatch(uri -> "https".equals(uri.getScheme()))) {
      return true;
    }
    if (endpoints.stream()
        .allMatch(uri -> "http".equals(uri.getScheme()) && Loopback.includes(uri.getHost()))) {
      return false;
    }
    throw SqlError.of(
        SqlState.INVALID_PARAMETER_VALUE,
        "etcd endpoints must all be https, or all be http on this machine: %s",
        endpoints);
  }

  static ByteSequence bytes(String text) {
    return ByteSequence.from(text, UTF_8);
  }

  /// Sends a request that must not take effect twice.
  @CanIgnoreReturnValue
  <T> T once(Function<Client, CompletableFuture<T>> request) {
    for (int login = 1; ; login++) {
      try {
        return Uninterruptibles.getUninterruptibly(request.apply(client), REPLY_TIMEOUT);
      } catch (ExecutionException | TimeoutException e) {
        // etcd refuses a stale token before it acts, and jetcd then logs in again.
        boolean staleToken =
            says(e, "invalid auth token") || says(e, "revision of auth store is old");
        if (!staleToken || login == MAX_LOGINS) {
          throw failure(e);
        }
      }
    }
  }

  /// Sends a request that is safe to repeat, riding out a short outage.
  @CanIgnoreReturnValue
  <T> T patiently(Function<Client, CompletableFuture<T>> request) {
    long start = System.nanoTime();
    while (true) {
      try {
        return once(request);
      } catch (SqlError e) {
        if (e.state() != SqlState.CONNECTION_FAILURE
            || isLeaseEnded(e)
            || System.nanoTime() - start > PATIENCE.toNanos()) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(RETRY_PAUSE);
      }
    }
  }

  static boolean isLeaseEnded(Throwable failure) {
    return says(failure, "requested lease not found");
  }

  /// etcd's own client also tells its errors apart by their text.
  static boolean says(Throwable failure, String text) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains(text));
  }

  private SqlError failure(Exception failure) {
    SqlError error;
    String reason =
        failure instanceof TimeoutException
            ? "no reply in " + REPLY_TIMEOUT.toSeconds() + " s"
            : Throwables.getRootCause(failure).getMessage();
    if (says(failure, "has been compacted")) {
      error = Contract.compacted();
    } else if (isLeaseEnded(failure)) {
      error = Contract.leaseEnded();
    } else if (says(failure, "database space exceeded")) {
      error = SqlError.of(SqlState.DISK_FULL, "etcd at %s has used up its quota", endpoints);
    } else if (says(failure, "authentication")
        || says(failure, "permission denied")
        || says(failure, "user name")
        || says(failure, "role name")) {
      error =
          SqlError.of(
              SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
              "etcd at %s refused the login: %s",
              endpoints,
              reason);
    } else {
      error =
          SqlError.of(
              SqlState.CONNECTION_FAILURE, "cannot reach etcd at %s: %s", endpoints, reason);
    }
    return error.causedBy(failure);
  }

  @Override
  public void close() {
    client.close();
  }
}
