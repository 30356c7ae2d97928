package skein.integration.bench.answers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.JarURLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/// A file of SQLite's logic tests, without the records that are not for PostgreSQL.
public record LogicScript(String name, List<Step> steps) {
  private static final String DIALECT = "postgresql";
  private static final String ROOT = "test/";

  /// Some files have thousands of definitions between their queries. A sample leaves out the rest
  /// of a file after so many.
  private static final int MAX_STATEMENTS_AMONG_QUERIES = 200;

  public sealed interface Step {}

  record Update(String sql, int line) implements Step {}

  /// @param types a letter for each column: I for integers, R for reals and T for text
  /// @param expected the values, one after another, or else their number and their hash
  record Question(String sql, int line, String types, String sort, List<String> expected)
      implements Step {}

  /// The names of all files of the corpus, in order.
  public static List<String> names() throws IOException {
    var jar = (JarURLConnection) Resources.getResource(ROOT + "select1.test").openConnection();
    return jar.getJarFile().stream()
        .map(ZipEntry::getName)
        .filter(name -> name.startsWith(ROOT) && name.endsWith(".test"))
        .map(name -> name.substring(ROOT.length()))
        .sorted()
        .toList();
  }

  public static LogicScript read(String name) throws IOException {
    List<String> lines = Resources.readLines(Resources.getResource(ROOT + name), UTF_8);
    var steps = new ArrayList<Step>();
    for (int start = 0, end = 0; start < lines.size(); start = ++end) {
      while (end < lines.size() && !lines.get(end).isBlank()) {
        end++;
      }
      int head = start;
      boolean applies = true;
      for (; head < end && isPreamble(lines.get(head)); head++) {
        List<String> words = words(lines.get(head));
        applies &=
            lines.get(head).startsWith("#")
                || words.get(0).equals("onlyif") == words.get(1).equals(DIALECT);
      }
      if (applies && head < end) {
        if (lines.get(head).equals("halt")) {
          break;
        }
        Stream.ofNullable(step(lines.subList(head, end), head + 1)).forEach(steps::add);
      }
    }
    return new LogicScript(name, steps);
  }

  private static boolean isPreamble(String line) {
    return line.startsWith("#") || line.startsWith("skipif") || line.startsWith("onlyif");
  }

  private static List<String> words(String line) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(line);
  }

  private static @Nullable Step step(List<String> lines, int line) {
    List<String> words = words(lines.getFirst());
    int rule = lines.contains("----") ? lines.indexOf("----") : lines.size();
    String sql = String.join("\n", lines.subList(1, rule));
    return switch (words.getFirst()) {
      case "statement" -> new Update(sql, line);
      case "query" ->
          new Question(
              sql,
              line,
              words.get(1),
              Iterables.get(words, 2, "nosort"),
              List.copyOf(lines.subList(Math.min(rule + 1, lines.size()), lines.size())));
      default -> null;
    };
  }

  /// Some of the queries, with the statements that come before them.
  public LogicScript sample(int count, Random random) {
    var positions = new ArrayList<Integer>();
    int statements = 0;
    for (int index = 0;
        index < steps.size() && statements < MAX_STATEMENTS_AMONG_QUERIES;
        index++) {
      if (steps.get(index) instanceof Question) {
        positions.add(index);
      } else if (!positions.isEmpty()) {
        statements++;
      }
    }
    Collections.shuffle(positions, random);
    var chosen = new TreeSet<>(positions.subList(0, Math.min(count, positions.size())));
    return new LogicScript(
        name,
        IntStream.rangeClosed(0, chosen.isEmpty() ? -1 : chosen.last())
            .filter(index -> steps.get(index) instanceof Update || chosen.contains(index))
            .mapToObj(steps::get)
            .toList());
  }
}
