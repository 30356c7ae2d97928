package skein.integration.logic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// One record of a file of SQL logic cases. `docs/testing.md` gives the format.
///
/// @param line where it starts, counted from 1
record LogicCase(int line, String connection, String sql, boolean isQuery, Expectation expected) {
  private static final String RULE = "----";

  sealed interface Expectation {}

  record Success() implements Expectation {}

  record Count(long rows) implements Expectation {}

  record Failure(String state) implements Expectation {}

  record Rows(List<String> lines, boolean inAnyOrder) implements Expectation {}

  static List<LogicCase> read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    var cases = new ArrayList<LogicCase>();
    String connection = "default";
    int next = 0;
    while (next < lines.size()) {
      int start = next++;
      String header = lines.get(start).strip();
      if (header.startsWith("connection ")) {
        connection = header.substring("connection ".length());
      } else if (!header.isEmpty() && !header.startsWith("#")) {
        while (next < lines.size() && !lines.get(next).isBlank()) {
          next++;
        }
        cases.add(of(start + 1, connection, header, lines.subList(start + 1, next)));
      }
    }
    return cases;
  }

  private static LogicCase of(int line, String connection, String header, List<String> body) {
    int rule = body.contains(RULE) ? body.indexOf(RULE) : body.size();
    String argument = header.substring(header.lastIndexOf(' ') + 1);
    Expectation expected =
        switch (header.replaceFirst("(count|error) \\w+$", "$1")) {
          case "statement ok" -> new Success();
          case "statement count" -> new Count(Long.parseLong(argument));
          case "statement error", "query error" -> new Failure(argument);
          case "query", "query rowsort" ->
              new Rows(body.subList(rule + 1, body.size()), argument.equals("rowsort"));
          default ->
              throw new IllegalArgumentException("line " + line + " starts no record: " + header);
        };
    String sql = String.join("\n", body.subList(0, rule));
    return new LogicCase(line, connection, sql, header.startsWith("query"), expected);
  }
}
