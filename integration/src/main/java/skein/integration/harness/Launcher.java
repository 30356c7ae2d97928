package skein.integration.harness;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Runs `bin/skein` on the classes of this JVM.
///
/// @param root of the checkout whose script is run
/// @param home holds the commands' output and stands in for the user's configuration directory
/// @param environment variables to add
public record Launcher(Path root, Path home, Map<String, String> environment) {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  public record Outcome(int status, String out, String err) {
    /// @throws IOException if the command failed
    public void requireSuccess() throws IOException {
      if (status != 0) {
        throw new IOException("skein exited with " + status + ": " + err.strip());
      }
    }
  }

  /// A command that has been started, and the files that it writes to.
  public record Running(Process process, Path out, Path err) {
    /// Waits until standard output holds `text`.
    public void awaitOutput(String text) throws IOException, InterruptedException {
      Instant deadline = Instant.now().plus(PATIENCE);
      while (!Files.readString(out).contains(text)) {
        if (process.waitFor(Duration.ofMillis(20)) || Instant.now().isAfter(deadline)) {
          process.destroyForcibly();
          throw new IOException("skein did not print \"" + text + "\": " + Files.readString(err));
        }
      }
    }

    public Outcome awaitExit() throws IOException, InterruptedException {
      if (!process.waitFor(PATIENCE)) {
        process.destroyForcibly();
        throw new IOException("skein did not end: " + Files.readString(err));
      }
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }
  }

  public Launcher(Path home) {
    this(checkout(), home, Map.of());
  }

  /// The root of the checkout that this code runs from.
  public static Path checkout() {
    Path start = Path.of(System.getProperty("skein.launcher", "")).toAbsolutePath();
    for (Path directory = start; directory != null; directory = directory.getParent()) {
      if (Files.isExecutable(directory.resolve("bin/skein"))) {
        return directory;
      }
    }
    throw new IllegalStateException(start + " is not in a checkout of Skein");
  }

  public Launcher with(String variable, String value) {
    var extended = new HashMap<>(environment);
    extended.put(variable, value);
    return new Launcher(root, home, extended);
  }

  /// Where a server saves the administrator's password for clients of `port`.
  public Path savedPassword(int port) {
    return home.resolve("config/skein/passwords/" + port);
  }

  public Outcome run(Object... arguments) throws IOException, InterruptedException {
    Running running = start(arguments);
    running.process().getOutputStream().close();
    return running.awaitExit();
  }

  public Running start(Object... arguments) throws IOException {
    Path outputs = Files.createDirectories(home.resolve("output"));
    Path out = Files.createTempFile(outputs, "skein", ".out");
    Path err = Files.createTempFile(outputs, "skein", ".err");
    var command = new ProcessBuilder(root.resolve("bin/skein").toString());
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    Map<String, String> variables = command.environment();
    variables.keySet().removeIf(name -> name.startsWith("SKEIN_") || name.startsWith("AWS_"));
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("SKEIN_CLASSPATH", classPath(command.command().contains("bench")));
    variables.put("XDG_CONFIG_HOME", home.resolve("config").toAbsolutePath().toString());
    variables.put("AWS_EC2_METADATA_DISABLED", "true");
    variables.put("SKEIN_JAVA_OPTS", System.getProperty("skein.javaOptions", ""));
    variables.putAll(environment);
    command.redirectOutput(out.toFile()).redirectError(err.toFile());
    return new Running(command.start(), out, err);
  }

  /// Only a benchmark has the JDBC driver, whose bundled libraries a real server would not see.
  private static String classPath(boolean isBenchmark) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> isBenchmark || !entry.contains("flight-sql-jdbc-driver"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
