package skein.clients.output;

import com.google.common.base.CharMatcher;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.clients.connection.ResultSink;

/// CSV with a header, as COPY reads it: NULL is an empty field, and empty text is `""`.
final class CsvPrinter implements ResultSink {
  private static final CharMatcher SPECIAL = CharMatcher.anyOf(",\"\r\n");

  private final PrintWriter out;

  CsvPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void begin(List<Heading> headings) {
    print(headings.stream().map(heading -> field(heading.name())));
  }

  @Override
  public void row(List<@Nullable String> cells) {
    print(cells.stream().map(cell -> cell == null ? "" : field(cell)));
  }

  @Override
  public void end() {}

  private void print(Stream<String> fields) {
    out.println(fields.collect(Collectors.joining(",")));
  }

  private static String field(String text) {
    boolean quoted = text.isEmpty() || SPECIAL.matchesAnyOf(text);
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
