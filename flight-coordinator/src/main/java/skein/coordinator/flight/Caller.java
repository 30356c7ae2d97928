package skein.coordinator.flight;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallInfo;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightServerMiddleware;
import org.apache.arrow.flight.RequestContext;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.auth2.AuthUtilities;
import org.apache.arrow.flight.grpc.ServerInterceptorAdapter;
import skein.coordinator.session.BearerTokens;
import skein.coordinator.session.Logins;
import skein.coordinator.session.Session;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The session behind a call. A call without one is refused before it reaches the producer.
final class Caller implements FlightServerMiddleware {
  static final Key<Caller> KEY = Key.of("skein-caller");

  private final Session session;
  private final String token;
  private final boolean loggingIn;

  private Caller(Session session, String token, boolean loggingIn) {
    this.session = session;
    this.token = token;
    this.loggingIn = loggingIn;
  }

  static Caller of(CallContext context) {
    return context.getMiddleware(KEY);
  }

  /// The caller of the call that the current thread serves.
  static Caller current() {
    return (Caller) requireNonNull(ServerInterceptorAdapter.SERVER_MIDDLEWARE_KEY.get().get(KEY));
  }

  Session session() {
    return session;
  }

  String token() {
    return token;
  }

  @Override
  public void onBeforeSendingHeaders(CallHeaders headers) {
    if (loggingIn) {
      headers.insert(Auth2Constants.AUTHORIZATION_HEADER, Auth2Constants.BEARER_PREFIX + token);
    }
  }

  @Override
  public void onCallCompleted(CallStatus status) {}

  @Override
  public void onCallErrored(Throwable failure) {}

  /// Takes a bearer token, or a password that it answers with a token.
  record Authenticator(Logins logins, BearerTokens tokens) implements Factory<Caller> {
    @Override
    public Caller onCallStarted(CallInfo info, CallHeaders headers, RequestContext context) {
      return FlightErrors.translating(() -> authenticate(headers));
    }

    private Caller authenticate(CallHeaders headers) {
      String token = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BEARER_PREFIX);
      if (token != null) {
        return new Caller(tokens.redeem(token), token, false);
      }
      String basic = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BASIC_PREFIX);
      if (basic == null) {
        throw SqlError.of(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "no credentials were sent")
            .hint("Log in with a user and a password, and send the bearer token with each call.");
      }
      Session session = logIn(basic);
      return new Caller(session, tokens.issue(session), true);
    }

    private Session logIn(String basic) {
      String credentials;
      try {
        credentials = new String(Base64.getDecoder().decode(basic), StandardCharsets.UTF_8);
      } catch (IllegalArgumentException _) {
        throw malformedCredentials();
      }
      int colon = credentials.indexOf(':');
      if (colon < 0) {
        throw malformedCredentials();
      }
      return logins.logIn(credentials.substring(0, colon), credentials.substring(colon + 1));
    }

    private static SqlError malformedCredentials() {
      return SqlError.of(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "the Basic credentials are malformed");
    }
  }
}
