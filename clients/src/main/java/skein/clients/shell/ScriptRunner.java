package skein.clients.shell;

import java.io.PrintWriter;
import java.util.List;
import skein.clients.connection.ClientError;
import skein.clients.connection.Connection;
import skein.clients.output.OutputFormat;

/// Runs statements in turn and prints their results. The first one that fails ends the script.
public record ScriptRunner(Connection connection, OutputFormat format, PrintWriter out) {
  /// @param source names the script in an error, whose position counts from the statement's start
  public void run(String text, String source) {
    List<Script.Statement> statements = Script.parse(text).statements();
    for (int i = 0; i < statements.size(); i++) {
      Script.Statement statement = statements.get(i);
      try {
        connection.execute(statement.sql(), format.printer(out));
      } catch (ClientError e) {
        throw statements.size() == 1 && statement.line() == 1
            ? e
            : e.in("number " + (i + 1) + ", at line " + statement.line() + " of " + source);
      } finally {
        out.flush();
      }
    }
  }
}
