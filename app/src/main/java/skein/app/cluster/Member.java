package skein.app.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import skein.app.server.PrivateFiles;
import skein.app.server.ServerProcess;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// One process of a local cluster, running or not.
///
/// @param directory a real path, which the process has among its arguments
public record Member(Role role, int index, int port, Path directory) {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

  public enum Role {
    ETCD,
    COORDINATOR,
    SEGMENT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Member of(Role role, int index, int port, Path clusterDirectory) {
    String name = role == Role.ETCD ? role.toString() : role + "-" + index;
    return new Member(role, index, port, clusterDirectory.resolve(name));
  }

  public String name() {
    return directory.getFileName().toString();
  }

  /// The running process. Ids are reused, so one that was not started on this member's directory is
  /// somebody else's.
  public Optional<ProcessHandle> process() {
    try {
      return Optional.ofNullable(Longs.tryParse(Files.readString(pidFile()).strip()))
          .flatMap(ProcessHandle::of)
          .filter(this::isOurs);
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void requireFreePort() throws IOException {
    try (var _ = new ServerSocket(port, 1, InetAddress.ofLiteral(LocalCluster.HOST))) {
      return;
    } catch (BindException _) {
      throw SqlError.of(SqlState.OBJECT_IN_USE, "port %d, for %s, is already in use", port, name());
    }
  }

  /// Starts a process that outlives this one and its terminal.
  Process start(ProcessBuilder command) throws IOException {
    PrivateFiles.createDirectories(directory);
    command.command().addFirst("nohup");
    Process process =
        command
            .directory(directory.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(output().toFile())
            .redirectErrorStream(true)
            .start();
    Files.writeString(pidFile(), process.pid() + "\n");
    return process;
  }

  /// Waits until the member serves. If the process ends first, its last line says why.
  void awaitReady(Process process) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(START_LIMIT);
    while (!isReady()) {
      if (process.waitFor(POLL_INTERVAL) || Instant.now().isAfter(deadline)) {
        String reason = process.isAlive() ? "it is still starting" : lastError();
        throw SqlError.of(
            SqlState.CANNOT_CONNECT_NOW, "%s did not start: %s (see %s)", name(), reason, output());
      }
    }
  }

  /// Asks the members to end, and kills those that don't.
  static void stop(List<Member> members) throws InterruptedException {
    members.forEach(member -> member.process().ifPresent(ProcessHandle::destroy));
    Instant deadline = Instant.now().plus(STOP_LIMIT);
    for (Member member : members) {
      // ProcessHandle.onExit would wait for ever where nothing reaps orphans, as in containers.
      while (member.process().isPresent()) {
        if (Instant.now().isAfter(deadline)) {
          member.process().ifPresent(ProcessHandle::destroyForcibly);
        }
        Thread.sleep(POLL_INTERVAL);
      }
    }
  }

  private boolean isReady() throws IOException {
    if (role != Role.ETCD) {
      return readOutput().contains(ServerProcess.READY);
    }
    // What etcd prints differs between versions. It holds early requests until it can answer them.
    try (var _ = new Socket(InetAddress.ofLiteral(LocalCluster.HOST), port)) {
      return true;
    } catch (ConnectException _) {
      return false;
    }
  }

  private boolean isOurs(ProcessHandle process) {
    String[] arguments = process.info().arguments().orElse(new String[0]);
    return List.of(arguments).contains(directory.toString());
  }

  private String lastError() throws IOException {
    List<String> lines = readOutput().strip().lines().toList();
    return lines.stream()
        .filter(line -> line.matches("\\[\\w{5}] .*"))
        .findFirst()
        .orElse(lines.isEmpty() ? "it ended without a word" : lines.getLast());
  }

  private String readOutput() throws IOException {
    return new String(Files.readAllBytes(output()), UTF_8);
  }

  private Path output() {
    return directory.resolve("output.log");
  }

  private Path pidFile() {
    return directory.resolve("pid");
  }
}
