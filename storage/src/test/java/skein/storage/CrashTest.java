package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.error.SqlError;
import skein.storage.FaultyDisk.Fault;

class CrashTest {
  private static final int STEPS = 12;

  @ParameterizedTest
  @CsvSource({"CUT, 1", "CUT, 2", "ERROR, 1", "ERROR, 3"})
  void survivesAFaultAtEachCall(Fault fault, long seed) throws IOException {
    var failedCalls = new TreeSet<String>();
    var failedSteps = new TreeSet<String>();
    for (int call = 1; ; call++) {
      var history = new History(seed, call);
      history.disk.failAt(call, fault);
      run(history, STEPS, history::everyKindOfStep);
      String failedCall = history.disk.failedCall();
      if (failedCall == null) {
        break;
      }
      failedCalls.add(failedCall);
      failedSteps.addAll(history.disk.failedIn());
      try {
        recoverAndCheck(history, fault, failedCall, call);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("after a fault in call " + call + ", " + failedCall, e);
      }
    }
    assertThat(failedCalls)
        .contains("append", "write", "sync", "rename", "delete", "read", "syncDirectory");
    assertThat(
            List.of(
                "recover",
                "prepare",
                "sync",
                "flushStash",
                "copyChosen",
                "catchUp",
                "checkpoint",
                "vacuum",
                "cluster",
                "demote",
                "promote",
                "index"))
        .allMatch(failedSteps::contains);
  }

  private static void recoverAndCheck(History history, Fault fault, String failedCall, int call)
      throws IOException {
    if (fault == Fault.ERROR && history.isOpen()) {
      if (failedCall.startsWith("sync")) {
        assertThat(history.failure()).isNotNull();
      } else if (history.failure() == null) {
        history.check();
      }
    }
    history.kill();
    // Half of the time the system outlives the process, and loses power only after recovery.
    if (call % 2 == 0) {
      history.open();
      history.check();
      history.kill();
    }
    history.disk.losePower();
    history.open();
    history.check();
    history.checkNoLeaks();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void matchesAModelThroughRepeatedCrashes(long seed) throws IOException {
    var random = new Random(seed);
    var history = new History(seed, seed);
    for (int life = 0; life < 25; life++) {
      // Short lives end during recovery itself.
      int calls = random.nextInt(1, random.nextInt(3) == 0 ? 15 : 600);
      history.disk.failAt(calls, random.nextBoolean() ? Fault.CUT : Fault.ERROR);
      run(history, 20, () -> {});
      if (random.nextInt(4) == 0) {
        history.close();
      }
      history.kill();
      if (random.nextBoolean()) {
        history.disk.losePower();
      }
      if (random.nextBoolean()) {
        history.open();
        history.check();
        history.checkNoLeaks();
        history.kill();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {11, 12, 13})
  void matchesAModelAfterEachStep(long seed) throws IOException {
    var history = new History(seed, seed);
    history.open();
    for (int step = 0; step < 200; step++) {
      history.step();
      history.check();
    }
    history.checkNoLeaks();
  }

  /// Stops at the first error, which must be the injected one.
  private static void run(History history, int steps, Runnable ending) {
    try {
      history.open();
      for (int step = 0; step < steps; step++) {
        history.step();
      }
      ending.run();
    } catch (SqlError e) {
      assertThat(e).hasMessageStartingWith("[58030]").hasMessageContaining("injected fault");
    }
  }
}
