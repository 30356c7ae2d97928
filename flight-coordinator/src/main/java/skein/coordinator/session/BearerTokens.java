package skein.coordinator.session;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Consumer;

/// Keeps the sessions of protocols that have no connection to tie one to.
///
/// Most clients never say that they are done, so refusing logins at a limit would soon lock
/// everybody out. Instead, the sessions that have been idle longest make room.
public final class BearerTokens {
  public static final Duration MAX_IDLE = Duration.ofHours(8);
  public static final int MAX_SESSIONS = 100_000;
  private static final int TOKEN_BYTES = 32;

  private final SecureRandom random = new SecureRandom();
  private final Cache<String, Session> sessions;

  /// @param onExpiry is given each session that is dropped without having been revoked
  public BearerTokens(Ticker ticker, Consumer<Session> onExpiry) {
    sessions =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterAccess(MAX_IDLE)
            .maximumSize(MAX_SESSIONS)
            .removalListener(
                (RemovalNotification<String, Session> removal) -> {
                  if (removal.wasEvicted()) {
                    onExpiry.accept(requireNonNull(removal.getValue()));
                  }
                })
            .build();
  }

  public String issue(Session session) {
    var secret = new byte[TOKEN_BYTES];
    random.nextBytes(secret);
    String token = Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
    sessions.put(token, session);
    return token;
  }

  public Session redeem(String token) {
    Session session = sessions.getIfPresent(token);
    if (session == null || session.hasEnded()) {
      throw Session.unknown();
    }
    return session;
  }

  /// Drops the sessions that have expired, which otherwise waits for the next calls.
  public void expire() {
    sessions.cleanUp();
  }

  public void revoke(String token) {
    sessions.invalidate(token);
  }
}
