package skein.clients.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.clients.connection.ResultSink;

/// An array with an object for each row, one to a line. Numbers keep all their digits.
final class JsonPrinter implements ResultSink {
  private final PrintWriter out;
  private List<Heading> headings = List.of();
  private boolean empty = true;

  JsonPrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void begin(List<Heading> headings) {
    this.headings = headings;
    out.print('[');
  }

  @Override
  public void row(List<@Nullable String> cells) {
    out.print(empty ? "\n  {" : ",\n  {");
    empty = false;
    for (int column = 0; column < headings.size(); column++) {
      Heading heading = headings.get(column);
      out.print(column == 0 ? "" : ", ");
      out.print(quote(heading.name()) + ": " + value(heading.kind(), cells.get(column)));
    }
    out.print('}');
  }

  @Override
  public void end() {
    out.println(empty ? "]" : "\n]");
  }

  private static String value(Kind kind, @Nullable String text) {
    if (text == null) {
      return "null";
    }
    return switch (kind) {
      case BOOLEAN -> String.valueOf(text.equals("t"));
      // JSON has no numbers for NaN and the infinities.
      case NUMBER -> Character.isDigit(text.charAt(text.length() - 1)) ? text : quote(text);
      case TEXT -> quote(text);
    };
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
