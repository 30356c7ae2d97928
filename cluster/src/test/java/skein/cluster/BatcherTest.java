package skein.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import skein.cluster.store.Eventually;

class BatcherTest {
  @Test
  void callsThatWaitTogetherShareARequestButNeverOneThatHasBegun() {
    var firstMayEnd = new CompletableFuture<Boolean>();
    var batcher =
        new Batcher<String, List<String>>(
            () ->
                new Batcher.Batch<>() {
                  private final List<String> calls = new ArrayList<>();

                  @Override
                  public boolean add(String call) {
                    return (calls.isEmpty()
                            || (calls.size() < 3 && calls.getFirst().charAt(0) == call.charAt(0)))
                        && calls.add(call);
                  }

                  @Override
                  public List<String> send() {
                    firstMayEnd.join();
                    return calls;
                  }
                });
    var results = new ConcurrentHashMap<String, String>();
    var threads = new ArrayList<Thread>();
    for (String call : List.of("a1", "a2", "a3", "a4", "a5", "b1", "b2")) {
      Thread thread =
          Thread.ofPlatform().start(() -> results.put(call, String.join("", batcher.call(call))));
      Eventually.holds(() -> assertThat(thread.getState()).isEqualTo(Thread.State.WAITING));
      threads.add(thread);
    }
    firstMayEnd.complete(true);

    Eventually.holds(() -> assertThat(threads).noneMatch(Thread::isAlive));
    assertThat(new TreeMap<>(results).values())
        .containsExactly("a1", "a2a3a4", "a2a3a4", "a2a3a4", "a5", "b1b2", "b1b2");
  }
}
