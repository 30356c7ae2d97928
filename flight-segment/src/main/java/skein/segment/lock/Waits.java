package skein.segment.lock;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.Command;
import skein.segment.client.LockInfo;
import skein.segment.client.Wait;

/// All who wait for a lock in one segment. Any thread may call.
public final class Waits {
  /// @param mode null for a row or a unique key
  /// @param blockers tells at any time which transactions are in the way
  public record Obstacle(long tableId, @Nullable LockMode mode, Supplier<Set<String>> blockers) {}

  private record Waiting(
      Waiter waiter, Obstacle obstacle, long startNanos, CompletableFuture<Boolean> end) {}

  private final int segment;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, Waiting> waiting = new ConcurrentHashMap<>();

  public Waits(int segment) {
    this.segment = segment;
  }

  /// Returns when `passage` completes. Fails at a cancel, at the waiter's timeout, or if it is
  /// chosen to end a deadlock.
  public void await(Waiter waiter, Obstacle obstacle, CompletionStage<?> passage) {
    var end = new CompletableFuture<Boolean>();
    var _ = passage.whenComplete((_, _) -> end.complete(true));
    waiter.cancellation().onCancel(end::completeExceptionally);
    long id = lastId.incrementAndGet();
    waiting.put(id, new Waiting(waiter, obstacle, System.nanoTime(), end));
    try {
      long limit = waiter.timeoutMillis() == 0 ? Long.MAX_VALUE : waiter.timeoutMillis();
      Uninterruptibles.getUninterruptibly(end, Duration.ofMillis(limit));
    } catch (ExecutionException e) {
      throw SqlError.from(e);
    } catch (TimeoutException _) {
      throw SqlError.of(SqlState.LOCK_NOT_AVAILABLE, "canceling statement due to lock timeout");
    } finally {
      waiting.remove(id);
    }
  }

  /// Does nothing if the wait is over.
  public void fail(long id, SqlError reason) {
    Waiting wait = waiting.get(id);
    if (wait != null) {
      wait.end().completeExceptionally(reason);
    }
  }

  /// The highest id among the waits that have lasted for `age`, or 0.
  long latestOlderThan(Duration age) {
    long now = System.nanoTime();
    return waiting.entrySet().stream()
        .filter(wait -> now - wait.getValue().startNanos() >= age.toNanos())
        .mapToLong(Map.Entry::getKey)
        .max()
        .orElse(0);
  }

  public List<Wait> edges() {
    var edges = new ArrayList<Wait>();
    waiting.forEach(
        (id, wait) -> {
          Command command = wait.waiter().command();
          if (command != null && !wait.end().isDone()) {
            for (String holder : wait.obstacle().blockers().get()) {
              edges.add(
                  new Wait(
                      segment,
                      id,
                      command,
                      holder,
                      wait.obstacle().mode() != null,
                      wait.waiter().timeoutMillis() > 0));
            }
          }
        });
    return edges;
  }

  public List<LockInfo> describe() {
    return waiting.values().stream()
        .map(
            wait ->
                new LockInfo(
                    segment,
                    wait.waiter().transaction(),
                    wait.obstacle().tableId(),
                    wait.obstacle().mode(),
                    false,
                    List.copyOf(wait.obstacle().blockers().get())))
        .toList();
  }
}
