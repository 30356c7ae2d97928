package skein.integration.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.integration.harness.Launcher;

class TpcdsTest {
  @Test
  void aSampleOfQueriesGivesDuckDbsAnswers(@TempDir Path home) throws Exception {
    // At this scale some others divide by zero.
    String queries = "--queries=1,5,14,17,23,39,41,51,64,67,70,72,78,84,87,95,97";
    Launcher.Outcome bench =
        new Launcher(home)
            .run(
                "bench",
                "tpcds",
                "--scale=0.01",
                "--warmup=0",
                "--rounds=1",
                "--files",
                home,
                queries);

    assertThat(bench.status()).as("%s", bench).isZero();
    assertThat(bench.out()).contains("Q14b ", "Q97 ", "All 20 answers equal DuckDB's.");
  }
}
