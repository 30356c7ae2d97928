package skein.storage.log;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.storage.disk.ShardDirectory;
import skein.storage.disk.ShardDirectory.Appender;
import skein.storage.part.PartDirectory;

/// Appends records in memory, and makes them durable in groups: whoever calls [#sync] while no
/// write is running writes the records of all who wait. Any failure to write stops the shard,
/// because its memory is then ahead of its disk.
public final class WriteAheadLog implements AutoCloseable {
  private static final String NEXT_FILE = "log.next";

  private final ShardDirectory directory;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition writeEnded = lock.newCondition();

  // Guarded by the lock.
  private List<LogRecord> pending = new ArrayList<>();
  private boolean pendingIsCheckpoint;
  private long appendedCount;
  private long durableCount;
  private boolean isWriting;

  // Changed only by the thread that is writing.
  private @Nullable Appender file;
  private long frameNumber;
  private RepeatedLayouts layouts = new RepeatedLayouts();
  private volatile long checkpointBytes;
  private volatile long tailBytes;

  private WriteAheadLog(ShardDirectory directory, long frameNumber) {
    this.directory = directory;
    this.frameNumber = frameNumber;
  }

  /// Hands the records of the directory's log, if it has one, to `sink`. Write a [#checkpoint]
  /// before acting on them: what was just read may have been in the system's cache only.
  public static WriteAheadLog replay(ShardDirectory directory, Consumer<LogRecord> sink) {
    List<String> names = directory.list();
    if (names.contains(LogFile.NAME)) {
      var layouts = new RepeatedLayouts();
      return new WriteAheadLog(
          directory, LogFile.replay(directory, record -> sink.accept(layouts.putBack(record))));
    }
    // Starting afresh would delete the parts as orphans.
    if (names.stream().anyMatch(PartDirectory::isPartFile)) {
      throw directory.damaged(LogFile.NAME, "it is missing, though the shard has parts");
    }
    return new WriteAheadLog(directory, 0);
  }

  public void append(LogRecord record) {
    lock.lock();
    try {
      pending.add(record);
      appendedCount++;
    } finally {
      lock.unlock();
    }
  }

  /// Has the next [#sync] start a new file.
  ///
  /// @param state records with the same effect as all that were appended so far
  public void checkpoint(List<LogRecord> state) {
    lock.lock();
    try {
      pending = new ArrayList<>(state);
      pendingIsCheckpoint = true;
      appendedCount++;
    } finally {
      lock.unlock();
    }
  }

  /// Returns once everything that was appended before the call is durable.
  public void sync() {
    lock.lock();
    try {
      for (long wanted = appendedCount; durableCount < wanted; ) {
        directory.check();
        if (isWriting) {
          writeEnded.awaitUninterruptibly();
        } else {
          writePending();
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /// Whether the records since the checkpoint outweigh both it and `minBytes`.
  public boolean isLongerThan(long minBytes) {
    return tailBytes > Math.max(minBytes, checkpointBytes);
  }

  /// Ends the file with a frame that nobody waits for, so that damage to the one before cannot pass
  /// for a torn write. Then closes the directory.
  @Override
  public void close() {
    lock.lock();
    try {
      while (isWriting) {
        writeEnded.awaitUninterruptibly();
      }
      if (file != null && directory.failure() == null) {
        writePending();
      }
    } finally {
      directory.close();
      if (file != null) {
        file.close();
        file = null;
      }
      lock.unlock();
    }
  }

  /// Called with the lock held, which it gives up during the I/O.
  private void writePending() {
    List<LogRecord> records = pending;
    boolean isCheckpoint = pendingIsCheckpoint;
    long count = appendedCount;
    pending = new ArrayList<>();
    pendingIsCheckpoint = false;
    isWriting = true;
    lock.unlock();
    try {
      layouts = isCheckpoint ? new RepeatedLayouts() : layouts;
      records.replaceAll(layouts::leaveOut);
      byte[] frame = LogFile.frame(++frameNumber, records);
      if (isCheckpoint) {
        startFile(frame);
      } else {
        extendFile(frame);
      }
    } catch (RuntimeException | Error e) {
      throw directory.stop(SqlError.from(e));
    } finally {
      lock.lock();
      isWriting = false;
      writeEnded.signalAll();
    }
    durableCount = count;
  }

  private void startFile(byte[] frame) {
    if (file != null) {
      file.close();
    }
    file = directory.startLog(NEXT_FILE);
    file.write(LogFile.header());
    file.write(frame);
    file.sync();
    directory.rename(NEXT_FILE, LogFile.NAME);
    directory.sync();
    checkpointBytes = frame.length;
    tailBytes = 0;
  }

  private void extendFile(byte[] frame) {
    Appender end = requireNonNull(file, "a log starts with a checkpoint");
    end.write(frame);
    end.sync();
    long before = tailBytes;
    tailBytes = before + frame.length;
  }
}
