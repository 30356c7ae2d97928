package skein.coordinator.session;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.engine.function.SequenceValues;
import skein.sql.command.CatalogChange;

/// One login. A client may run several statements in it at once.
public final class Session {
  private static final AtomicLong LAST_PRIVATE_VERSION = new AtomicLong();

  private record CatalogView(Catalog committed, Catalog own) {}

  private final long id;
  private final String user;
  private final AtomicReference<SequenceValues> sequenceValues =
      new AtomicReference<>(SequenceValues.NONE);
  private volatile Settings settings;
  private volatile @Nullable String temporarySchema;
  private volatile @Nullable CatalogView lastView;
  private volatile boolean ended;

  Session(long id, String user) {
    this.id = id;
    this.user = user;
    this.settings = Settings.DEFAULT.edit(copy -> copy.user = user);
  }

  /// A version for a catalog that only one session sees. No other catalog has it.
  public static long privateCatalogVersion() {
    return LAST_PRIVATE_VERSION.decrementAndGet();
  }

  /// Unique on this coordinator, and not secret.
  public long id() {
    return id;
  }

  public String user() {
    return user;
  }

  /// For `currval` and `lastval`.
  public AtomicReference<SequenceValues> sequenceValues() {
    return sequenceValues;
  }

  public Settings settings() {
    return settings;
  }

  /// Statements that are already running keep the settings that they started with.
  public synchronized void configure(UnaryOperator<Settings> change) {
    settings = change.apply(settings);
  }

  /// Null until the session first creates a temporary relation.
  public @Nullable String temporarySchema() {
    return temporarySchema;
  }

  public void useTemporarySchema(String schema) {
    temporarySchema = schema;
  }

  /// The committed catalog as this session sees it. Plans are cached by catalog, so this is the
  /// same object while nothing changes, and all sessions without temporary relations share one.
  public Catalog view(Catalog committed) {
    String schema = temporarySchema;
    if (schema == null) {
      return committed;
    }
    CatalogView view = lastView;
    if (view == null || view.committed().version() != committed.version()) {
      Catalog own = CatalogChange.NONE.applyTo(committed, privateCatalogVersion());
      view = new CatalogView(committed, own.withTemporarySchema(schema));
      lastView = view;
    }
    return view.own();
  }

  /// Refuses all later statements.
  public void end() {
    ended = true;
  }

  public boolean hasEnded() {
    return ended;
  }

  public void checkOpen() {
    if (ended) {
      throw unknown();
    }
  }

  static SqlError unknown() {
    return SqlError.of(
            SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "the session is unknown or has ended")
        .hint("Connect again.");
  }
}
