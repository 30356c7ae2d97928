package skein.coordinator.session;

import skein.core.settings.Settings;

/// One login. A client may run several statements in it at once.
public final class Session {
  private final long id;
  private final String user;
  private volatile Settings settings = Settings.DEFAULT;

  Session(long id, String user) {
    this.id = id;
    this.user = user;
  }

  /// Unique on this coordinator, and not secret.
  public long id() {
    return id;
  }

  public String user() {
    return user;
  }

  public Settings settings() {
    return settings;
  }

  /// Statements that are already running keep the settings that they started with.
  public void configure(Settings changed) {
    settings = changed;
  }
}
