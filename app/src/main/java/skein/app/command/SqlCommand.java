package skein.app.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import skein.app.server.AdministratorPassword;
import skein.clients.connection.Connection;
import skein.clients.connection.Server;
import skein.clients.output.OutputFormat;
import skein.clients.shell.InteractiveShell;
import skein.clients.shell.ScriptRunner;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

@Command(
    name = "sql",
    description = {
      "Runs SQL from -c, -f or standard input; on a terminal it is a shell.",
      "The password comes from SKEIN_PASSWORD, or from what the server saved for you, or is asked for."
    })
public final class SqlCommand extends Subcommand {
  private static final Path STANDARD_INPUT = Path.of("-");

  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      description = "Statements to run.")
  private @Nullable String command;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A script to run, in UTF-8.")
  private @Nullable Path file;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      defaultValue = "table",
      description = "table, csv or json.")
  private OutputFormat format = OutputFormat.TABLE;

  @Option(names = "--host", paramLabel = "HOST", description = "A coordinator's host.")
  private String host = LOOPBACK;

  @Option(
      names = "--port",
      paramLabel = "P",
      converter = PortConverter.class,
      description = "Its port.")
  private int port = DEFAULT_PORT;

  @Option(names = "--user", paramLabel = "NAME", description = "Who to connect as.")
  private String user = AdministratorPassword.USER;

  @Option(
      names = "--tls-ca",
      paramLabel = "PEM",
      description = "Use TLS and trust these certificates. Other hosts are always reached by TLS.")
  private @Nullable Path trustedCertificates;

  @Override
  protected void run() throws IOException {
    checkUsage(command == null || file == null, "Give either -c or -f");
    boolean interactive = command == null && file == null && terminal().isPresent();
    String script = interactive ? "" : script();
    var server = new Server(host, port, trustedCertificates);
    try (var connection = Connection.open(server, user, password(server))) {
      connection.onWarning(warning -> err().println("WARNING: " + warning));
      var runner = new ScriptRunner(connection, format, out());
      if (interactive) {
        InteractiveShell.run(runner, err());
      } else {
        runner.run(script, source());
      }
    }
  }

  private static Optional<Console> terminal() {
    return Optional.ofNullable(System.console()).filter(Console::isTerminal);
  }

  private String source() {
    return file == null || file.equals(STANDARD_INPUT) ? "the input" : file.toString();
  }

  private String script() throws IOException {
    if (command != null) {
      return command;
    }
    byte[] bytes =
        file == null || file.equals(STANDARD_INPUT)
            ? System.in.readAllBytes()
            : Files.readAllBytes(file);
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException _) {
      throw SqlError.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "%s is not in UTF-8", source());
    }
  }

  /// What was saved is for a server on this machine, and is never sent to another.
  private String password(Server server) throws IOException {
    Optional<String> known = AdministratorPassword.fromEnvironment();
    if (known.isEmpty() && server.isLoopback() && user.equals(AdministratorPassword.USER)) {
      known = AdministratorPassword.saved(port);
    }
    return known.orElseGet(() -> ask(server));
  }

  private String ask(Server server) {
    char[] typed = terminal().map(tty -> tty.readPassword("Password for %s: ", user)).orElse(null);
    if (typed == null) {
      throw SqlError.of(
          SqlState.INVALID_PASSWORD,
          "no password is saved for %s on %s; start Skein there, or set %s",
          user,
          server,
          AdministratorPassword.VARIABLE);
    }
    return new String(typed);
  }
}
