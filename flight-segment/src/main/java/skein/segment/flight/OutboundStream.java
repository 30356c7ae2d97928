package skein.segment.flight;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.arrow.flight.OutboundStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.engine.arrow.MotionBatches;
import skein.engine.vector.Batch;
import skein.segment.motion.MotionChannel;

/// The sending end of a motion between processes.
final class OutboundStream implements MotionChannel {
  private final OutboundStreamListener stream;
  private final VectorSchemaRoot root;
  private final long pollNanos;
  private final Consumer<SqlError> sendFailure;
  private final Lock lock = new ReentrantLock();
  private final Condition ready = lock.newCondition();
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private boolean done;
  private @Nullable SqlError broken;

  /// @param poll how often to look whether the stream has room, for lack of a call of [#wake]
  /// @param sendFailure ends the stream with a failure, without waiting
  OutboundStream(
      OutboundStreamListener stream,
      List<SqlType> types,
      BufferAllocator allocator,
      Duration poll,
      Consumer<SqlError> sendFailure) {
    this.stream = stream;
    this.root = VectorSchemaRoot.create(MotionBatches.schema(types), allocator);
    this.pollNanos = poll.toNanos();
    this.sendFailure = sendFailure;
    stream.start(root);
  }

  @Override
  public boolean send(Batch batch) {
    lock.lock();
    try {
      while (!done && !stream.isReady()) {
        var _ = ready.awaitNanos(pollNanos);
      }
      checkIntact();
      if (done) {
        return false;
      }
      try {
        MotionBatches.write(batch, root);
        stream.putNext();
      } finally {
        root.clear();
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlError.from(e);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void end() {
    finish(stream::completed);
    checkIntact();
  }

  @Override
  public void fail(SqlError failure) {
    finish(() -> sendFailure.accept(failure));
  }

  @Override
  public void onClose(Runnable action) {
    var _ = closing.thenRun(action);
  }

  /// The stream may have room again.
  void wake() {
    lock.lock();
    try {
      ready.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /// The receiver has ended the call.
  void closedByPeer() {
    finish(() -> {});
    closing.complete(true);
  }

  /// The call has failed, and the receiver may never know.
  void brokenBy(SqlError failure) {
    finish(() -> broken = failure);
  }

  private void checkIntact() {
    if (broken != null) {
      throw broken;
    }
  }

  private void finish(Runnable lastStep) {
    lock.lock();
    try {
      if (!done) {
        done = true;
        root.close();
        ready.signalAll();
        lastStep.run();
      }
    } finally {
      lock.unlock();
    }
  }
}
