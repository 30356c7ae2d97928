package skein.integration.bench.answers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.SharedServers;
import skein.integration.harness.Warehouse;

/// `bench sqllogic` and `bench fuzz`, at sizes that suit every build.
@ExtendWith(SharedServers.Resolver.class)
class AnswersTest {
  private final Tally tally = new Tally();

  private String report() {
    var text = new StringWriter();
    tally.print("All", new PrintWriter(text));
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select1.test",
        "random/aggregates/slt_good_0.test",
        "random/groupby/slt_good_0.test",
        "index/between/10/slt_good_0.test"
      })
  void sqliteLogicTestsPass(String file, SharedServers servers) throws Exception {
    run(LogicScript.read(file).sample(50, new Random(1)), servers);

    assertThat(tally.failed()).as(this::report).isZero();
    assertThat(tally.judged()).isGreaterThan(40);
  }

  @Test
  void aQueryThatOnlyPostgresPassesIsReported(SharedServers servers) throws Exception {
    List<LogicScript.Step> steps =
        List.of(
            new LogicScript.Question(
                "SELECT version() LIKE '%Skein%'", 1, "I", "nosort", List.of("0")),
            new LogicScript.Question("SELECT 1", 2, "I", "nosort", List.of("2")));
    run(new LogicScript("made.test", steps), servers);

    assertThat(report())
        .contains("a wrong answer", "made.test:1", "0 of 1 queries passed", "1 more");
  }

  private void run(LogicScript script, SharedServers servers) throws Exception {
    LogicRun.run(
        script, servers.warehouse(Warehouse.ONE_PROCESS), servers.postgres(), tally, () -> true);
  }

  @Test
  void randomQueriesGetPostgresAnswersOnThreeSegments(SharedServers servers) throws Exception {
    new FuzzRound(1).run(120, servers.warehouse(3), servers.postgres(), tally, () -> true);

    assertThat(report()).startsWith("All: 120 of 120 queries passed");
  }
}
