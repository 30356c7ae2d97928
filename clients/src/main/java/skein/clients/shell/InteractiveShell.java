package skein.clients.shell;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import skein.clients.connection.ClientError;

/// Reads statements from a terminal. History lasts for the session only, because a statement can
/// hold a secret.
public final class InteractiveShell {
  private static final List<String> QUIT = List.of("\\q", "quit", "exit");

  private InteractiveShell() {}

  public static void run(ScriptRunner runner, PrintWriter err) throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new UntilSemicolon())
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.INSERT_TAB, true)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    -> ")
              .build();
      terminal.handle(Terminal.Signal.INT, _ -> runner.connection().cancel());
      err.println("End a statement with a semicolon. Ctrl-C cancels it; \\q or Ctrl-D quits.");
      for (String text = read(reader); !isQuit(text); text = read(reader)) {
        if (text.isBlank()) {
          continue;
        }
        long started = System.nanoTime();
        try {
          runner.run(text, "the input");
          err.printf(Locale.ROOT, "Time: %.1f ms%n", (System.nanoTime() - started) / 1e6);
        } catch (ClientError e) {
          err.println(e.getMessage());
        }
      }
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("skein> ");
    } catch (UserInterruptException _) {
      return "";
    } catch (EndOfFileException _) {
      return QUIT.getFirst();
    }
  }

  private static boolean isQuit(String text) {
    return QUIT.contains(text.strip().replaceFirst(";$", ""));
  }

  /// Makes Enter continue a statement that is not finished.
  private static final class UntilSemicolon extends DefaultParser {
    UntilSemicolon() {
      setEscapeChars((char[]) null);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE && !isQuit(line) && !Script.parse(line).finished()) {
        throw new EOFError(-1, -1, "the statement is not finished");
      }
      return super.parse(line, cursor, context);
    }
  }
}
