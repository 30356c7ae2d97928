package skein.coordinator.flight;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Session;
import skein.coordinator.statement.ParameterRows;
import skein.coordinator.statement.Prepared;
import skein.coordinator.statement.Statements;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The statements behind prepared-statement handles and tickets.
///
/// Drivers leak handles, so all sessions share one bounded cache. A handle is a number, a flag and
/// the statement's text: one that was evicted is prepared again, and its client never notices.
final class Handles {
  private static final int HEADER_BYTES = Long.BYTES + 1;
  private static final int MAX_BYTES = 64 << 20;
  private static final Duration MAX_IDLE = Duration.ofMinutes(10);

  /// Estimates of the memory that a parsed and bound statement holds.
  private static final int BYTES_PER_STATEMENT = 8 << 10;

  private static final int BYTES_PER_CHARACTER = 100;

  /// A statement with the parameters last bound to it.
  record Bound(Prepared statement, ParameterRows parameters) {
    Bound(Prepared statement) {
      this(statement, ParameterRows.NONE);
    }
  }

  private record Key(long sessionId, ByteString handle) {}

  private final Statements statements;
  private final AtomicLong lastNumber = new AtomicLong();
  private final Cache<Key, Bound> cache =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .expireAfterAccess(MAX_IDLE)
          .maximumWeight(MAX_BYTES)
          .weigher(Handles::weigh)
          .build();

  Handles(Statements statements) {
    this.statements = statements;
  }

  /// A statement that names no transaction stays out of one that BeginTransaction opened, as the
  /// protocol says.
  ///
  /// @param transactionId null if the client named none; empty for whichever the session is in
  Prepared prepare(Session session, String sql, @Nullable ByteString transactionId) {
    if (transactionId != null && !transactionId.isEmpty()) {
      statements.transactions().check(session, transactionId.toStringUtf8());
    }
    return statements.prepare(session, sql, transactionId == null);
  }

  Prepared prepare(Session session, FlightSql.CommandStatementQuery text) {
    return prepare(
        session, text.getQuery(), text.hasTransactionId() ? text.getTransactionId() : null);
  }

  /// Null if the command is not about a statement.
  @Nullable Bound statement(Session session, Message command) {
    return switch (command) {
      case FlightSql.CommandStatementQuery text -> new Bound(prepare(session, text));
      case FlightSql.CommandPreparedStatementQuery prepared ->
          get(session, prepared.getPreparedStatementHandle());
      default -> null;
    };
  }

  /// False also if the handle was evicted.
  boolean isQuery(Session session, ByteString handle) {
    Bound bound = cache.getIfPresent(new Key(session.id(), handle));
    return bound != null && bound.statement().isQuery();
  }

  ByteString open(Session session, Bound bound) {
    ByteBuffer header =
        ByteBuffer.allocate(HEADER_BYTES)
            .putLong(0, lastNumber.incrementAndGet())
            .put(Long.BYTES, (byte) (bound.statement().standsAlone() ? 1 : 0));
    ByteString handle =
        ByteString.copyFrom(header).concat(ByteString.copyFromUtf8(bound.statement().sql()));
    put(session, handle, bound);
    return handle;
  }

  void put(Session session, ByteString handle, Bound bound) {
    cache.put(new Key(session.id(), handle), bound);
  }

  Bound get(Session session, ByteString handle) {
    Bound bound = cache.getIfPresent(new Key(session.id(), handle));
    if (bound == null) {
      if (handle.size() < HEADER_BYTES) {
        throw SqlError.of(SqlState.INVALID_SQL_STATEMENT_NAME, "malformed statement handle");
      }
      String sql = Messages.text(handle.substring(HEADER_BYTES));
      bound = new Bound(statements.prepare(session, sql, handle.byteAt(Long.BYTES) != 0));
      put(session, handle, bound);
    }
    return bound;
  }

  /// Gets a statement and closes its handle.
  Bound take(Session session, ByteString handle) {
    Bound bound = get(session, handle);
    close(session, handle);
    return bound;
  }

  void close(Session session, ByteString handle) {
    cache.invalidate(new Key(session.id(), handle));
  }

  void closeAll(Session session) {
    cache.asMap().keySet().removeIf(key -> key.sessionId() == session.id());
  }

  /// Capped, so that one huge statement neither evicts itself nor all others.
  private static int weigh(Key key, Bound bound) {
    long bytes =
        BYTES_PER_STATEMENT
            + (long) BYTES_PER_CHARACTER * key.handle().size()
            + bound.parameters().rows().sizeBytes();
    return (int) Math.min(bytes, MAX_BYTES / 4);
  }
}
