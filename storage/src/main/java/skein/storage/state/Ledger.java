package skein.storage.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import skein.core.error.SqlError;
import skein.storage.log.LogRecord;
import skein.storage.log.WriteAheadLog;
import skein.storage.part.Part;
import skein.storage.part.PartDirectory;

/// A shard's state and its log, kept in step. The lock is never held during I/O, so a read does not
/// wait for an fsync.
///
/// A change is thus seen before it is durable. That is safe, because none shows rows that are not
/// committed elsewhere, because whatever rests on it is logged after it, and because no file is
/// deleted earlier.
public final class Ledger implements AutoCloseable {
  private final PartDirectory parts;
  private final ShardState state;
  private final WriteAheadLog log;

  private Ledger(PartDirectory parts, ShardState state, WriteAheadLog log) {
    this.parts = parts;
    this.state = state;
    this.log = log;
  }

  /// Replays the log, starts a new one, and deletes the files that it does not name.
  public static Ledger recover(PartDirectory parts) {
    var state = new ShardState(parts);
    var retired = new ArrayList<Part>();
    var log = WriteAheadLog.replay(parts.directory(), record -> state.apply(record, retired));
    var ledger = new Ledger(parts, state, log);
    try {
      ledger.checkpoint();
      retired.forEach(Part::release);
      parts.sortOutFiles();
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
    return ledger;
  }

  public PartDirectory parts() {
    return parts;
  }

  /// Runs `query`, which must be quick, while the state stands still.
  public synchronized <T> T read(Function<ShardState, T> query) {
    parts.directory().check();
    return query.apply(state);
  }

  /// Runs a quick change to what is not logged, such as the drafts of open transactions.
  public synchronized void edit(Consumer<ShardState> edit) {
    edit.accept(state);
  }

  /// Applies and logs the record that `decide` returns. Even if there is none, it waits until the
  /// state that `decide` saw is durable, so that a repeated request is answered no sooner than the
  /// first.
  public void change(Function<ShardState, Optional<LogRecord>> decide) {
    changeLazily(decide);
    log.sync();
  }

  /// As [#change], but the record may be lost until the next [#sync], unless it lets files go.
  public void changeLazily(Function<ShardState, Optional<LogRecord>> decide) {
    var retired = new ArrayList<Part>();
    synchronized (this) {
      read(decide).ifPresent(record -> apply(record, retired));
    }
    if (!retired.isEmpty()) {
      log.sync();
      retired.forEach(Part::release);
    }
  }

  /// Returns once all changes so far are durable.
  public void sync() {
    log.sync();
  }

  /// Applies and logs a record that is valid in any state.
  public void record(LogRecord record) {
    change(_ -> Optional.of(record));
  }

  private void apply(LogRecord record, List<Part> retired) {
    try {
      state.apply(record, retired);
      log.append(record);
    } catch (RuntimeException | Error e) {
      throw parts.directory().stop(SqlError.from(e));
    }
  }

  /// Whether a checkpoint would drop at least `minBytes` of log, and be worth its own size.
  public boolean needsCheckpoint(long minBytes) {
    return log.isLongerThan(minBytes);
  }

  public void checkpoint() {
    synchronized (this) {
      log.checkpoint(read(ShardState::checkpoint));
    }
    log.sync();
  }

  @Override
  public void close() {
    parts.evictAll();
    try {
      log.close();
    } catch (SqlError _) {
      // It is logged as the shard's failure, and all that was acknowledged is durable already.
    }
  }
}
