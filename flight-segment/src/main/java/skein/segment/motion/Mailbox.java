package skein.segment.motion;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;

/// The receiving end of a motion: a bounded queue that some senders fill and one pipeline reads.
public final class Mailbox implements BatchSource {
  /// Senders wait while this much is queued, so the queue exceeds it by at most one batch.
  static final long CAPACITY_BYTES = 1 << 20;

  /// Charged for each batch besides its values, so that batches without columns are bounded too.
  private static final long BATCH_OVERHEAD_BYTES = 1024;

  private record Parcel(Batch batch, long sizeBytes) {}

  private final MemoryAccount memory;
  private final int maxReaders;
  private final Lock lock = new ReentrantLock();
  private final Condition readable = lock.newCondition();
  private final Condition writable = lock.newCondition();
  private final Queue<Parcel> parcels = new ArrayDeque<>();
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private long queuedBytes;
  private int activeSenders;
  private boolean closed;
  private @Nullable SqlError failure;

  /// @param senders how many times [#channel] will be called
  public Mailbox(int senders, int maxReaders, QueryContext context) {
    this.activeSenders = senders;
    this.maxReaders = maxReaders;
    this.memory = context.memory();
    context.cancellation().onCancel(this::shut);
  }

  public MotionChannel channel() {
    return new Channel();
  }

  @Override
  public int maxReaders() {
    return maxReaders;
  }

  @Override
  public Reader open() {
    return this::take;
  }

  /// Drops what is queued, stops the senders and wakes the readers. May be repeated.
  @Override
  public void close() {
    shut(null);
  }

  private @Nullable Batch take() {
    lock.lock();
    try {
      while (parcels.isEmpty() && activeSenders > 0 && !closed) {
        readable.awaitUninterruptibly();
      }
      if (failure != null) {
        throw failure;
      }
      Parcel parcel = parcels.poll();
      if (parcel == null) {
        return null;
      }
      release(parcel.sizeBytes());
      return parcel.batch();
    } finally {
      lock.unlock();
    }
  }

  private boolean put(Batch batch) {
    var parcel = new Parcel(batch, batch.sizeBytes() + BATCH_OVERHEAD_BYTES);
    lock.lock();
    try {
      while (queuedBytes >= CAPACITY_BYTES && !closed) {
        writable.awaitUninterruptibly();
      }
      if (closed) {
        return false;
      }
      memory.charge(parcel.sizeBytes());
      queuedBytes += parcel.sizeBytes();
      parcels.add(parcel);
      readable.signal();
      return true;
    } finally {
      lock.unlock();
    }
  }

  private void release(long bytes) {
    memory.charge(-bytes);
    queuedBytes -= bytes;
    writable.signalAll();
  }

  private void senderEnded() {
    lock.lock();
    try {
      if (--activeSenders == 0) {
        readable.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private void shut(@Nullable SqlError reason) {
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      failure = reason;
      parcels.clear();
      release(queuedBytes);
      readable.signalAll();
    } finally {
      lock.unlock();
    }
    closing.complete(true);
  }

  private final class Channel implements MotionChannel {
    private final AtomicBoolean ended = new AtomicBoolean();

    @Override
    public boolean send(Batch batch) {
      return put(batch);
    }

    @Override
    public void end() {
      if (!ended.getAndSet(true)) {
        senderEnded();
      }
    }

    @Override
    public void fail(SqlError reason) {
      if (!ended.getAndSet(true)) {
        shut(reason);
      }
    }

    @Override
    public void onClose(Runnable action) {
      var _ = closing.thenRun(action);
    }
  }
}
