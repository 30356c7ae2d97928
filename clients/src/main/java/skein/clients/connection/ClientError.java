package skein.clients.connection;

import java.util.Objects;
import javax.net.ssl.SSLException;
import org.apache.arrow.flight.FlightRuntimeException;

/// A failure to show to the user. Like the server's messages, its own starts with a SQLSTATE.
public final class ClientError extends RuntimeException {
  ClientError(String message, Throwable cause) {
    super(message, cause);
  }

  static ClientError of(FlightRuntimeException failure, String address) {
    String text = Objects.toString(failure.status().description(), "");
    if (text.matches("(?s)\\[[0-9A-Z]{5}] .*")) {
      return new ClientError(text, failure);
    }
    Throwable cause = failure.status().cause();
    if (cause instanceof SSLException) {
      return new ClientError(
          "[08001] TLS with " + address + " failed: " + cause.getMessage(), failure);
    }
    String message =
        switch (failure.status().code()) {
          case UNAUTHENTICATED -> "[28P01] " + address + " refused the user name or password";
          case CANCELLED -> "[57014] the statement was cancelled";
          case UNAVAILABLE, TIMED_OUT ->
              "[08006] no answer from " + address + ": is Skein running there?";
          default -> "[08006] unexpected answer from " + address + ": " + text;
        };
    return new ClientError(message, failure);
  }

  /// The same error, with a line that says where it happened.
  public ClientError in(String place) {
    return new ClientError(getMessage() + "\nSTATEMENT: " + place, this);
  }
}
