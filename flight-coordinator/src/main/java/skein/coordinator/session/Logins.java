package skein.coordinator.session;

import java.util.concurrent.atomic.AtomicLong;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Checks passwords and opens sessions.
public final class Logins {
  private final PasswordVerifier administrator;
  private final AtomicLong lastSessionId = new AtomicLong();

  public Logins(PasswordVerifier administrator) {
    this.administrator = administrator;
  }

  public Session logIn(String user, String password) {
    // Neither the time taken nor the error tells whether the user exists.
    boolean passwordMatches = administrator.matches(password);
    if (!passwordMatches || !user.equals(Roles.ADMINISTRATOR)) {
      throw SqlError.of(
          SqlState.INVALID_PASSWORD, "password authentication failed for user \"%s\"", user);
    }
    return new Session(lastSessionId.incrementAndGet(), user);
  }
}
