package skein.storage.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import skein.core.error.SqlError;
import skein.storage.log.LogRecord;
import skein.storage.log.WriteAheadLog;
import skein.storage.part.Part;
import skein.storage.part.PartDirectory;

/// A shard's state and its log, kept in step. The lock is never held during I/O, so a read does not
/// wait for an fsync.
///
/// A change is thus seen shortly before it is durable. That is safe, because none shows rows that
/// are not committed elsewhere, and because no file is deleted and no caller is answered earlier.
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
      parts.removeOrphans(state.parts());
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

  /// Applies and logs the record that `decide` returns. Even if there is none, it waits until the
  /// state that `decide` saw is durable, so that a repeated request is answered no sooner than the
  /// first.
  public void change(Function<ShardState, Optional<LogRecord>> decide) {
    var retired = new ArrayList<Part>();
    synchronized (this) {
      read(decide).ifPresent(record -> apply(record, retired));
    }
    log.sync();
    retired.forEach(Part::release);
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
    synchronized (this) {
      state.parts().forEach(Part::evict);
    }
    try {
      log.close();
    } catch (SqlError _) {
      // It is logged as the shard's failure, and all that was acknowledged is durable already.
    }
  }
}
