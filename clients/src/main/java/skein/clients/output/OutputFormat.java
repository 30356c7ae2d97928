package skein.clients.output;

import java.io.PrintWriter;
import skein.clients.connection.ResultSink;

public enum OutputFormat {
  TABLE,
  CSV,
  JSON;

  /// A sink for the outcome of one statement.
  public ResultSink printer(PrintWriter out) {
    return switch (this) {
      case TABLE -> new TablePrinter(out);
      case CSV -> new CsvPrinter(out);
      case JSON -> new JsonPrinter(out);
    };
  }
}
