package skein.cluster;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import skein.core.error.SqlError;

/// Lets calls that wait together share one request. A request is never shared with a call that
/// began after it did.
public final class Batcher<T, R> {
  /// The calls that one request serves.
  public interface Batch<T, R> {
    /// Takes a call in, unless it cannot share the request. It always takes the first.
    boolean add(T argument);

    /// Run by one thread at a time.
    R send();
  }

  private static final class Call<T, R> {
    private final T argument;
    private final CompletableFuture<R> result = new CompletableFuture<>();

    /// True if the caller is to send the next request, and false if another has served it.
    private final CompletableFuture<Boolean> leads = new CompletableFuture<>();

    Call(T argument) {
      this.argument = argument;
    }
  }

  private final Supplier<Batch<T, R>> batches;
  private final Queue<Call<T, R>> waiting = new ArrayDeque<>();
  private boolean busy;

  public Batcher(Supplier<Batch<T, R>> batches) {
    this.batches = batches;
  }

  /// For a request that is the same whoever asks.
  static <T, R> Batcher<T, R> sharing(Supplier<R> request) {
    return new Batcher<>(
        () ->
            new Batch<>() {
              @Override
              public boolean add(T argument) {
                return true;
              }

              @Override
              public R send() {
                return request.get();
              }
            });
  }

  public R call(T argument) {
    var call = new Call<T, R>(argument);
    if (enqueue(call) || call.leads.join()) {
      serve();
    }
    try {
      return call.result.join();
    } catch (CompletionException e) {
      throw SqlError.from(e);
    }
  }

  /// Returns whether no request is under way.
  private synchronized boolean enqueue(Call<T, R> call) {
    waiting.add(call);
    boolean idle = !busy;
    busy = true;
    return idle;
  }

  /// Sends the request of the first call that waits, which is this thread's.
  private void serve() {
    var served = new ArrayList<Call<T, R>>();
    try {
      R result = fill(served).send();
      served.forEach(call -> call.result.complete(result));
    } catch (RuntimeException | Error e) {
      served.forEach(call -> call.result.completeExceptionally(e));
    } finally {
      handOver();
      served.forEach(call -> call.leads.complete(false));
    }
  }

  private synchronized Batch<T, R> fill(List<Call<T, R>> served) {
    served.add(waiting.remove());
    Batch<T, R> batch = batches.get();
    checkState(batch.add(served.getFirst().argument), "a batch refused its first call");
    while (!waiting.isEmpty() && batch.add(waiting.element().argument)) {
      served.add(waiting.remove());
    }
    return batch;
  }

  private synchronized void handOver() {
    busy = !waiting.isEmpty();
    if (busy) {
      waiting.element().leads.complete(true);
    }
  }
}
