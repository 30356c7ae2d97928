package skein.integration.bench;

import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import skein.integration.bench.Comparison.Trial;

/// Collects the trials of a run, and prints them as a table.
final class ComparisonReport {
  private static final String ROW = "%-16s %10s %10s %7s%n";

  private final PrintWriter out;
  private final Map<String, List<Trial>> measured = new LinkedHashMap<>();
  private final Map<String, Trial> failed = new LinkedHashMap<>();
  private int checkedCount;

  ComparisonReport(PrintWriter out) {
    this.out = out;
  }

  /// A trial that only warms up must be right too.
  void add(Trial trial, boolean timed) {
    checkedCount++;
    if (trial.problem().isPresent()) {
      failed.putIfAbsent(trial.query(), trial);
    } else if (timed) {
      measured.computeIfAbsent(trial.query(), _ -> new ArrayList<>()).add(trial);
    }
  }

  boolean allRight() {
    return failed.isEmpty();
  }

  void printTimes() {
    print(ROW, "", "Skein", "DuckDB", "ratio");
    var skein = new ArrayList<Double>();
    var duckDb = new ArrayList<Double>();
    measured.forEach(
        (query, trials) -> {
          if (!failed.containsKey(query)) {
            skein.add(medianMillis(trials, Trial::skein));
            duckDb.add(medianMillis(trials, Trial::duckDb));
            printRow(query + " (ms)", skein.getLast(), duckDb.getLast());
          }
        });
    if (allRight()) {
      printRow("geometric mean", geometricMean(skein), geometricMean(duckDb));
    }
  }

  void printRow(String name, double skein, double duckDb) {
    print(ROW, name, round(skein, 1), round(duckDb, 1), round(skein / duckDb, 2));
  }

  void printRow(String name, double skein) {
    print("%-16s %10s%n", name, round(skein, 1));
  }

  void printVerdict() {
    if (allRight()) {
      print("%nAll %d answers equal DuckDB's.%n", checkedCount);
    }
    for (Trial trial : failed.values()) {
      print("%n%s FAILED: %s%n%s", trial.query(), trial.problem().get(), trial.sql().indent(4));
    }
  }

  private static double medianMillis(List<Trial> trials, Function<Trial, Duration> time) {
    return Quantiles.median().compute(trials.stream().map(time).map(Duration::toNanos).toList())
        / 1e6;
  }

  private static double geometricMean(List<Double> values) {
    return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
  }

  private static String round(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value);
  }

  @FormatMethod
  private void print(String format, Object... arguments) {
    out.printf(Locale.ROOT, format, arguments);
  }
}
