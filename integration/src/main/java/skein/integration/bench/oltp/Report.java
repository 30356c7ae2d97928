package skein.integration.bench.oltp;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.integration.harness.Database;

/// Prints figures as they come.
public record Report(PrintWriter out, PrintWriter err) {
  void progress(String doing, Database database) {
    err.println(database.name() + ": " + doing);
  }

  void heading(String title, Stream<String> columns) {
    line(title, columns);
  }

  /// Prints one figure of each column's result.
  <T> void row(String name, int decimals, List<T> results, ToDoubleFunction<T> figure) {
    line("  " + name, results.stream().map(each -> round(figure.applyAsDouble(each), decimals)));
  }

  void target(String goal, double reached, boolean isMet) {
    out.printf("  Target: %s. %s, with %s.%n", goal, isMet ? "Met" : "Missed", round(reached, 2));
  }

  void endPart() {
    out.println();
    out.flush();
  }

  static void checkAnswer(Database database, String question, Object got, Object expected) {
    if (!got.equals(expected)) {
      throw SqlError.of(
          SqlState.INTERNAL_ERROR,
          "%s gave %s instead of %s for %s",
          database.name(),
          got,
          expected,
          question);
    }
  }

  private void line(String name, Stream<String> cells) {
    out.printf("%-50s", name);
    cells.forEach(cell -> out.printf("%17s", cell));
    out.println();
  }

  private static String round(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value);
  }
}
