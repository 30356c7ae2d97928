package skein.integration.bench.answers;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import skein.integration.harness.Sql;

/// Counts queries, and keeps the shortest ones of each kind of failure. Any thread may call.
public final class Tally {
  private static final int EXAMPLES_PER_KIND = 3;

  private record Example(String place, String sql, String detail) {}

  private final Multiset<String> failures = TreeMultiset.create();
  private final ListMultimap<String, Example> examples = ArrayListMultimap.create();
  private long passed;
  private long skipped;

  synchronized void pass() {
    passed++;
  }

  /// For a query that says nothing about Skein, since PostgreSQL fails it.
  synchronized void skip() {
    skipped++;
  }

  synchronized void fail(String kind, String place, String sql, String detail) {
    failures.add(kind);
    List<Example> kept = examples.get(kind);
    kept.add(new Example(place, sql, detail));
    kept.sort(Comparator.comparingInt(example -> example.sql().length()));
    kept.subList(Math.min(kept.size(), EXAMPLES_PER_KIND), kept.size()).clear();
  }

  /// Errors are of one kind if they differ only in names and numbers.
  void fail(Exception error, String place, String sql) {
    String message = String.valueOf(error.getMessage());
    int start = Sql.stateOf(error).map(state -> message.indexOf("[" + state + "]")).orElse(0);
    String reason = message.substring(Math.max(0, start)).lines().findFirst().orElse("");
    String kind = reason.replaceAll(" \\(line .*|\"[^\"]*\"|(?<= )\\d+", "");
    fail(Ascii.truncate(kind, 120, "..."), place, sql, reason);
  }

  public synchronized long judged() {
    return passed + failures.size();
  }

  public synchronized long failed() {
    return failures.size();
  }

  public synchronized void print(String title, PrintWriter out) {
    for (Multiset.Entry<String> kind : failures.entrySet()) {
      out.printf("%,d times: %s%n", kind.getCount(), kind.getElement());
      for (Example example : examples.get(kind.getElement())) {
        out.printf(
            "  %s%n%s%s", example.place(), example.sql().indent(4), example.detail().indent(4));
      }
    }
    out.printf(
        Locale.ROOT,
        "%s: %,d of %,d queries passed (%.3f%%); %,d more were left out, which PostgreSQL fails%n",
        title,
        passed,
        judged(),
        100.0 * passed / Math.max(1, judged()),
        skipped);
    out.flush();
  }
}
