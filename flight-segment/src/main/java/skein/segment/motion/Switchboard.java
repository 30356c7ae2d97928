package skein.segment.motion;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.vector.Batch;

/// Where the two ends of a motion meet in a process, whichever comes first.
public final class Switchboard {
  /// All slices of a query start at once, so an end that takes this long will never come.
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /// Holds each line from the arrival of its first end to that of its second.
  private final ConcurrentMap<MotionId, Line> halfOpen = new ConcurrentHashMap<>();

  /// The sender's end.
  public MotionChannel claim(MotionId id) {
    return meet(id);
  }

  /// The receiver's end: the rows go to `receiver`.
  public void attach(MotionId id, MotionChannel receiver) {
    Line line = meet(id);
    line.receiver.complete(receiver);
    receiver.onClose(
        () -> {
          // A sender that is late must still learn that its rows are not wanted.
          if (halfOpen.containsKey(id)) {
            CompletableFuture.delayedExecutor(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> halfOpen.remove(id, line));
          }
        });
  }

  private Line meet(MotionId id) {
    var line = new Line(id);
    Line first = halfOpen.putIfAbsent(id, line);
    if (first == null) {
      return line;
    }
    halfOpen.remove(id);
    return first;
  }

  private final class Line implements MotionChannel {
    private final MotionId id;
    private final CompletableFuture<MotionChannel> receiver = new CompletableFuture<>();

    Line(MotionId id) {
      this.id = id;
    }

    @Override
    public boolean send(Batch batch) {
      return awaitReceiver().send(batch);
    }

    @Override
    public void end() {
      awaitReceiver().end();
    }

    @Override
    public void fail(SqlError failure) {
      // A receiver that comes later hears of the failure from the coordinator.
      halfOpen.remove(id, this);
      receiver.completeExceptionally(failure);
      var _ = receiver.thenAccept(channel -> channel.fail(failure));
    }

    @Override
    public void onClose(Runnable action) {
      var _ = receiver.thenAccept(channel -> channel.onClose(action));
    }

    private MotionChannel awaitReceiver() {
      try {
        return Uninterruptibles.getUninterruptibly(receiver, PATIENCE);
      } catch (ExecutionException e) {
        throw SqlError.from(e);
      } catch (TimeoutException e) {
        throw SqlError.of(
                SqlState.CONNECTION_FAILURE,
                "%s did not ask %s for its rows",
                MotionId.describe(id.receiver()),
                MotionId.describe(id.sender()))
            .causedBy(e);
      }
    }
  }
}
