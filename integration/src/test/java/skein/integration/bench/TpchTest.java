package skein.integration.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.harness.Launcher;

class TpchTest {
  @TempDir static Path files;

  @ParameterizedTest
  @ValueSource(strings = {"--segments=0", "--segments=3", "--s3"})
  void all22QueriesGiveDuckDbsAnswers(String layout, @TempDir Path home) throws Exception {
    // The second round finds the first one's plans and kernels, but has other constants.
    Launcher.Outcome bench =
        new Launcher(home)
            .run(
                "bench",
                "tpch",
                "--scale=0.05",
                "--warmup=1",
                "--rounds=1",
                "--files",
                files,
                layout);

    assertThat(bench.status()).as("%s", bench).isZero();
    assertThat(bench.out())
        .contains("Q1 ", "Q22 ", "geometric mean", "load (s)", "size (MB)")
        .contains("All 44 answers equal DuckDB's.");
    if (layout.equals("--s3")) {
      assertThat(bench.out()).containsPattern("on S3 \\(MB\\) +[1-9]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--scale=0", "--queries=23", "--rounds=0", "--segments=-1"})
  void refusesBadOptions(String option, @TempDir Path home) throws Exception {
    Launcher.Outcome bench = new Launcher(home).run("bench", "tpch", option);

    assertThat(bench.status()).isEqualTo(2);
    assertThat(bench.err()).hasLineCount(1).contains(option.substring(0, option.indexOf('=')));
  }
}
