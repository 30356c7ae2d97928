package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;

import skein.integration.harness.Launcher;

/// How a command must fail.
final class Failures {
  private Failures() {}

  /// It exits with 1, prints no result, and says why in one line that starts with a SQLSTATE.
  static void assertOneLine(Launcher.Outcome outcome, String state, String... words) {
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(1);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).hasLineCount(1).startsWith("[" + state + "] ").contains(words);
  }
}
