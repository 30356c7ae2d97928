package skein.integration.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.util.AutoCloseables;
import org.jspecify.annotations.Nullable;
import skein.core.json.Json;

/// A warehouse in processes of its own: that of `skein start`, or those of `skein cluster up`.
public final class Warehouse implements Database, AutoCloseable {
  /// As a number of segments, this stands for `skein start`.
  public static final int ONE_PROCESS = 0;

  public static final String USER = "skein";

  /// A line of `skein cluster status`.
  public record Node(String role, String name, long pid, int port, String state) {}

  private final Launcher launcher;
  private final int segments;
  private final List<String> options;
  private final int port;

  private volatile Launcher.@Nullable Running server;

  private Warehouse(Launcher launcher, int segments, List<String> options, int port) {
    this.launcher = launcher;
    this.segments = segments;
    this.options = options;
    this.port = port;
  }

  /// Returns when clients can connect.
  ///
  /// @param options more arguments for the command
  public static Warehouse start(Launcher launcher, int segments, String... options)
      throws IOException, InterruptedException {
    // A cluster keeps the ports that it was made with.
    Path portFile = Files.createDirectories(launcher.home()).resolve("port");
    if (!Files.exists(portFile)) {
      Files.writeString(portFile, String.valueOf(Ports.freeRange()));
    }
    int port = Integer.parseInt(Files.readString(portFile));
    var warehouse = new Warehouse(launcher, segments, List.of(options), port);
    AtExit.close(warehouse);
    try {
      warehouse.revive();
    } catch (IOException e) {
      AutoCloseables.close(e, warehouse);
      throw e;
    }
    return warehouse;
  }

  public Launcher launcher() {
    return launcher;
  }

  public Path data() {
    return launcher.home().resolve("data");
  }

  public int port() {
    return port;
  }

  public String password() throws IOException {
    return Files.readString(launcher.savedPassword(port)).strip();
  }

  public static String url(int port) {
    return "jdbc:arrow-flight-sql://127.0.0.1:" + port + "?useEncryption=false";
  }

  @Override
  public String name() {
    return "Skein";
  }

  @Override
  public Connection connect() throws IOException, SQLException {
    return connect(port);
  }

  /// Connects to the coordinator that listens on a port.
  public Connection connect(int coordinatorPort) throws IOException, SQLException {
    return DriverManager.getConnection(url(coordinatorPort), USER, password());
  }

  public FlightSession openSession(int coordinatorPort) throws IOException {
    return new FlightSession(coordinatorPort, USER, password());
  }

  public List<Integer> coordinatorPorts() throws IOException, InterruptedException {
    return nodes().stream()
        .filter(node -> node.role().equals("coordinator") || segments == ONE_PROCESS)
        .map(Node::port)
        .toList();
  }

  @Override
  public List<ProcessHandle> processes() throws IOException, InterruptedException {
    return nodes().stream().flatMap(node -> ProcessHandle.of(node.pid()).stream()).toList();
  }

  /// Starts the processes that are not running.
  public void revive() throws IOException, InterruptedException {
    var arguments = new ArrayList<Object>(options);
    arguments.addAll(List.of("--data", data(), "--port", port));
    if (segments == ONE_PROCESS) {
      arguments.addFirst("start");
      Launcher.Running started = launcher.start(arguments.toArray());
      server = started;
      started.awaitOutput("ready");
    } else {
      arguments.addAll(0, List.of("cluster", "up", "--segments", segments));
      launcher.run(arguments.toArray()).requireSuccess();
    }
  }

  /// The processes. That of `skein start` has the role and the name `server`.
  public List<Node> nodes() throws IOException, InterruptedException {
    if (segments == ONE_PROCESS) {
      Process process = requireNonNull(server).process();
      String state = process.isAlive() ? "up" : "down";
      return List.of(new Node("server", "server", process.pid(), port, state));
    }
    Launcher.Outcome status = launcher.run("cluster", "status", "--data", data(), "--json");
    status.requireSuccess();
    return List.of(Json.read(status.out().getBytes(UTF_8), Node[].class));
  }

  /// Sends SIGKILL, and returns when the processes are gone.
  public void kill(List<Node> victims) throws IOException, InterruptedException {
    victims.forEach(node -> ProcessHandle.of(node.pid()).orElseThrow().destroyForcibly());
    for (Node victim : victims) {
      while (!Ports.isFree(victim.port()) || isRunning(victim)) {
        Thread.sleep(Duration.ofMillis(10));
      }
    }
  }

  /// An orphan that nobody reaps keeps its id, but has no command any more.
  private static boolean isRunning(Node node) {
    return ProcessHandle.of(node.pid()).flatMap(process -> process.info().command()).isPresent();
  }

  /// Stops the processes in good order.
  public void stop() throws IOException, InterruptedException {
    Launcher.Running running = server;
    if (running != null) {
      running.process().destroy();
      running.awaitExit();
    } else if (segments != ONE_PROCESS) {
      launcher.run("cluster", "down", "--data", data()).requireSuccess();
    }
  }

  @Override
  public void close() {
    AtExit.forget(this);
    try {
      stop();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while stopping " + data(), e);
    }
  }
}
