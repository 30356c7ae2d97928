package skein.cluster;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiPredicate;
import java.util.function.Function;
import skein.core.error.SqlError;

/// Lets calls that wait together share one request to the store. A request is never shared with a
/// call that began after it did.
final class Batcher<T, R> {
  private record Call<T, R>(T argument, CompletableFuture<R> result) {}

  private final int maxCalls;
  private final BiPredicate<T, T> canShare;
  private final Function<List<T>, R> request;
  private final Queue<Call<T, R>> waiting = new ConcurrentLinkedQueue<>();
  private final Lock turn = new ReentrantLock(true);

  /// @param request is run by one thread at a time
  Batcher(int maxCalls, BiPredicate<T, T> canShare, Function<List<T>, R> request) {
    this.maxCalls = maxCalls;
    this.canShare = canShare;
    this.request = request;
  }

  R call(T argument) {
    var call = new Call<T, R>(argument, new CompletableFuture<>());
    waiting.add(call);
    turn.lock();
    try {
      while (!call.result().isDone()) {
        serve(nextBatch());
      }
    } finally {
      turn.unlock();
    }
    try {
      return call.result().join();
    } catch (CompletionException e) {
      throw SqlError.from(e);
    }
  }

  private List<Call<T, R>> nextBatch() {
    var batch = new ArrayList<Call<T, R>>();
    batch.add(waiting.remove());
    while (batch.size() < maxCalls
        && !waiting.isEmpty()
        && canShare.test(batch.getFirst().argument(), waiting.element().argument())) {
      batch.add(waiting.remove());
    }
    return batch;
  }

  private void serve(List<Call<T, R>> batch) {
    try {
      R result = request.apply(Lists.transform(batch, Call::argument));
      batch.forEach(call -> call.result().complete(result));
    } catch (RuntimeException | Error e) {
      batch.forEach(call -> call.result().completeExceptionally(e));
    }
  }
}
