package skein.clients.output;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;
import skein.clients.connection.ResultSink;

/// Aligned columns, as in psql. Widths are measured a page at a time, and only ever grow.
final class TablePrinter implements ResultSink {
  private static final int PAGE_ROWS = 1000;

  private final PrintWriter out;
  private final List<List<String>> page = new ArrayList<>();
  private List<Heading> headings = List.of();
  private int[] widths = {};
  private long rowCount;
  private boolean headingsPrinted;

  TablePrinter(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void updated(long count) {
    out.println(count == 0 ? "OK" : "OK, " + rows(count));
  }

  @Override
  public void begin(List<Heading> headings) {
    this.headings = headings;
    widths = headings.stream().mapToInt(heading -> width(printable(heading.name()))).toArray();
  }

  @Override
  public void row(List<@Nullable String> cells) {
    var texts = new ArrayList<String>();
    for (int column = 0; column < widths.length; column++) {
      String text = printable(Objects.toString(cells.get(column), "NULL"));
      widths[column] = Math.max(widths[column], width(text));
      texts.add(text);
    }
    page.add(texts);
    if (++rowCount % PAGE_ROWS == 0) {
      printPage();
    }
  }

  @Override
  public void end() {
    printPage();
    out.println("(" + rows(rowCount) + ")");
  }

  private void printPage() {
    if (!headingsPrinted) {
      printLine(headings.stream().map(heading -> printable(heading.name())).toList());
      out.println(String.join("+", IntStream.of(widths).mapToObj(w -> "-".repeat(w + 2)).toList()));
      headingsPrinted = true;
    }
    page.forEach(this::printLine);
    page.clear();
  }

  private void printLine(List<String> texts) {
    var line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String text = texts.get(column);
      String padding = " ".repeat(widths[column] - width(text));
      line.append(column == 0 ? " " : " | ");
      line.append(headings.get(column).kind() == Kind.NUMBER ? padding + text : text + padding);
    }
    out.println(line.toString().stripTrailing());
  }

  /// Control characters would break the layout, and could command the terminal.
  private static String printable(String text) {
    var result = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> result.append("\\n");
        case '\r' -> result.append("\\r");
        case '\t' -> result.append("\\t");
        default -> result.append(Character.isISOControl(c) ? "\\x%02X".formatted((int) c) : c);
      }
    }
    return result.toString();
  }

  private static int width(String text) {
    return text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
  }

  private static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }
}
