package skein.segment.client;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import skein.core.error.SqlError;
import skein.engine.pipeline.Cancellation;

/// Runs a task for each of a few items side by side, each on a virtual thread.
public final class Fanout {
  private Fanout() {}

  /// Returns the results in order. The first task runs on the calling thread. A failure cancels
  /// `cancellation` at once, whose reason is thrown when all tasks have ended.
  public static <T, R> List<R> map(
      List<T> items, Cancellation cancellation, Function<? super T, ? extends R> task) {
    if (items.size() == 1) {
      return List.of(alone(items.getFirst(), cancellation, task));
    }
    var results = new AtomicReferenceArray<R>(items.size());
    IntConsumer runItem =
        index -> {
          try {
            results.set(index, task.apply(items.get(index)));
          } catch (RuntimeException | Error e) {
            cancellation.cancel(SqlError.from(e));
          }
        };
    var threads = new ArrayList<Thread>();
    for (int index = 1; index < items.size(); index++) {
      int item = index;
      threads.add(Thread.startVirtualThread(() -> runItem.accept(item)));
    }
    if (!items.isEmpty()) {
      runItem.accept(0);
    }
    threads.forEach(Uninterruptibles::joinUninterruptibly);
    cancellation.check();
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  private static <T, R> R alone(
      T item, Cancellation cancellation, Function<? super T, ? extends R> task) {
    try {
      R result = task.apply(item);
      cancellation.check();
      return result;
    } catch (RuntimeException | Error e) {
      SqlError failure = SqlError.from(e);
      cancellation.cancel(failure);
      cancellation.check();
      throw failure;
    }
  }

  public static <T> void forEach(
      List<T> items, Cancellation cancellation, Consumer<? super T> task) {
    var _ =
        map(
            items,
            cancellation,
            item -> {
              task.accept(item);
              return item;
            });
  }
}
