package skein.coordinator.flight;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import skein.coordinator.session.Session;
import skein.coordinator.statement.HeldRows;
import skein.coordinator.statement.Prepared;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The rows of writes that have run, until their tickets are read. A write runs in GetFlightInfo,
/// so it happens once, whether its client reads the rows never or twice.
final class HeldResults {
  private static final Duration MAX_WAIT = Duration.ofMinutes(10);
  private static final int MAX_RESULTS = 100_000;

  record Result(Prepared statement, HeldRows rows) {}

  private record Key(long sessionId, long number) {}

  private final AtomicLong lastNumber = new AtomicLong();
  private final Cache<Key, Result> results =
      CacheBuilder.newBuilder()
          .expireAfterWrite(MAX_WAIT)
          .maximumSize(MAX_RESULTS)
          .removalListener(
              (RemovalNotification<Key, Result> removal) -> {
                if (removal.wasEvicted()) {
                  requireNonNull(removal.getValue()).rows().close();
                }
              })
          .build();

  /// Every statement's handle is longer.
  static boolean isHandle(ByteString handle) {
    return handle.size() == Long.BYTES;
  }

  ByteString put(Session session, Result result) {
    long number = lastNumber.incrementAndGet();
    results.put(new Key(session.id(), number), result);
    return ByteString.copyFrom(Longs.toByteArray(number));
  }

  /// The caller closes the rows.
  Result take(Session session, ByteString handle) {
    Result result =
        results.asMap().remove(new Key(session.id(), Longs.fromByteArray(handle.toByteArray())));
    if (result == null) {
      throw SqlError.of(SqlState.INVALID_CURSOR_STATE, "the rows of this write are gone")
          .hint(
              "The statement succeeded. Its rows can be read once, within %d minutes.",
              MAX_WAIT.toMinutes());
    }
    return result;
  }

  void closeAll(Session session) {
    for (Key key : results.asMap().keySet()) {
      Result result = key.sessionId() == session.id() ? results.asMap().remove(key) : null;
      if (result != null) {
        result.rows().close();
      }
    }
  }

  void expire() {
    results.cleanUp();
  }
}
