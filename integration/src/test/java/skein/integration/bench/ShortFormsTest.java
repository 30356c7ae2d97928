package skein.integration.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.harness.Launcher;

/// `bench crash` and `bench oltp`, at sizes that suit every build.
class ShortFormsTest {
  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(strings = {"--segments=0", "--segments=3"})
  void crashLosesAndTearsNothing(String layout) throws Exception {
    Launcher.Outcome bench =
        new Launcher(home)
            .run("bench", "crash", "--kills=2", "--clients=4", "--directory", home, layout);

    assertThat(bench.status()).as("%s", bench).isZero();
    assertThat(bench.err()).contains("Kill 2 of 2");
    assertThat(bench.out()).contains("No loss and no torn read.");
  }

  @Test
  void oltpRunsAllPartsOnBothDatabases() throws Exception {
    String command =
        "bench oltp --seconds=0.3 --warmup=0 --settle=0 --lookup-rows=100000 --scan-rows=500";
    Launcher.Outcome bench = new Launcher(home).run((Object[]) command.split(" ", -1));

    assertThat(bench.status()).as("%s", bench).isZero();
    assertThat(bench.out())
        .containsPattern("rows a second +[1-9]\\d* +[1-9]\\d* +[1-9]")
        .contains("Key lookups in 100,000 rows", "Scans after 500 inserts and 50 updates")
        .contains("All answers are right.");
  }

  @ParameterizedTest
  @CsvSource({
    "oltp, --parts=joins",
    "oltp, --scan-rows=9",
    "crash, --accounts=1",
    "fuzz, --queries=0",
    "sqllogic, --per-file=0"
  })
  void refusesBadOptions(String name, String option) throws Exception {
    Launcher.Outcome bench = new Launcher(home).run("bench", name, option);

    assertThat(bench.status()).isEqualTo(2);
    assertThat(bench.err()).hasLineCount(1).contains(option.substring(0, option.indexOf('=')));
  }
}
