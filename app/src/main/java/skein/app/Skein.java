package skein.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import skein.app.command.ClusterCommand;
import skein.app.command.CoordinatorCommand;
import skein.app.command.DemoCommand;
import skein.app.command.SegmentCommand;
import skein.app.command.SqlCommand;
import skein.app.command.StartCommand;
import skein.clients.connection.ClientError;
import skein.core.error.SqlError;

@Command(
    name = "skein",
    description = "A columnar SQL warehouse.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    scope = ScopeType.INHERIT,
    versionProvider = Skein.Version.class,
    subcommands = {
      DemoCommand.class,
      StartCommand.class,
      SqlCommand.class,
      ClusterCommand.class,
      CoordinatorCommand.class,
      SegmentCommand.class
    })
public final class Skein {
  private static final Logger LOG = LoggerFactory.getLogger(Skein.class);

  /// The version in the jar's manifest.
  public static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Skein.class.getPackage().getImplementationVersion();
      return new String[] {"Skein " + Objects.toString(version, "(not packaged)")};
    }
  }

  private Skein() {}

  public static void main(String[] arguments) {
    var commands = new CommandLine(new Skein());
    commands
        .getCommandSpec()
        .usageMessage()
        .footer("%nIn a checkout, skein bench runs benchmarks.");
    System.exit(execute(commands, arguments));
  }

  /// Runs a command, and returns its exit status: 0 for success, 1 for failure, 2 for bad usage.
  public static int execute(CommandLine commands, String[] arguments) {
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    var out = new BufferedWriter(new OutputStreamWriter(new StandardOutput(), UTF_8));
    return commands
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(28)
        .setParameterExceptionHandler((error, _) -> reportUsage(error))
        .setExecutionExceptionHandler((error, command, _) -> report(error, command))
        .execute(arguments);
  }

  private static int reportUsage(ParameterException error) {
    CommandLine command = error.getCommandLine();
    if (error.getMessage() != null
        && error.getMessage().startsWith("Missing required subcommand")) {
      command.usage(command.getErr());
    } else {
      String name = command.getCommandSpec().qualifiedName();
      command.getErr().println(error.getMessage() + " (see " + name + " --help)");
    }
    return CommandLine.ExitCode.USAGE;
  }

  private static int report(Throwable error, CommandLine command) {
    LOG.error("The command failed", error);
    command.getErr().println(describe(error));
    return CommandLine.ExitCode.SOFTWARE;
  }

  private static @Nullable String describe(Throwable error) {
    return switch (error) {
      case SqlError _, ClientError _, SQLException _ -> error.getMessage();
      case UncheckedIOException e -> describe(requireNonNull(e.getCause()));
      case NoSuchFileException e -> "[58P01] " + e.getFile() + " does not exist";
      case AccessDeniedException e -> "[42501] permission denied for " + e.getFile();
      case FileAlreadyExistsException e -> "[58030] the file " + e.getFile() + " is in the way";
      case IOException e -> "[58030] " + Objects.toString(e.getMessage(), e.toString());
      default -> "[XX000] internal error: " + Throwables.getStackTraceAsString(error);
    };
  }
}
