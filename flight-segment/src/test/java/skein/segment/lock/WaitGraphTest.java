package skein.segment.lock;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import skein.segment.client.Command;
import skein.segment.client.Wait;

class WaitGraphTest {
  private static Wait waitOf(int waiter, int holder) {
    return new Wait(
        0,
        100L * waiter + holder,
        new Command("t" + waiter, waiter, 1, false),
        "t" + holder,
        false,
        false);
  }

  private static boolean hasCycle(Collection<Wait> waits) {
    MutableGraph<String> graph = GraphBuilder.directed().build();
    waits.forEach(wait -> graph.putEdge(wait.waiter().transaction(), wait.holder()));
    return Graphs.hasCycle(graph);
  }

  @Test
  void victimsAreChosenOnlyWhileThereIsACycle() {
    var random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      var waits = new ArrayList<Wait>();
      for (int left = random.nextInt(14); left > 0; left--) {
        int waiter = random.nextInt(9);
        waits.add(waitOf(waiter, (waiter + 1 + random.nextInt(8)) % 9));
      }
      for (WaitGraph.Deadlock deadlock : WaitGraph.deadlocks(waits)) {
        assertThat(hasCycle(waits)).isTrue();
        waits.removeIf(wait -> wait.waiter().equals(deadlock.victim().waiter()));
      }
      assertThat(hasCycle(waits)).isFalse();
    }
  }

  @Test
  void theYoungestOfTheCycleLosesAndNotOneWhoWaitsBehindIt() {
    List<Wait> waits = List.of(waitOf(9, 1), waitOf(1, 3), waitOf(3, 2), waitOf(2, 1));

    assertThat(WaitGraph.deadlocks(waits))
        .containsExactly(new WaitGraph.Deadlock(waitOf(3, 2), 3, false));
  }
}
