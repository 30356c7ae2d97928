package skein.integration.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// A PostgreSQL server of its own, with default settings but for those given.
public final class Postgres implements Database, AutoCloseable {
  private static final String USER = "postgres";

  /// Debian keeps the server's programs off the `PATH`, in a directory for each version.
  private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");

  /// PostgreSQL refuses to run as root.
  private static final boolean NEEDS_ANOTHER_USER = new UnixSystem().getUid() == 0;

  private static final String OTHER_USER = "nobody";

  private final Path programs = findPrograms();
  private final Path home;
  private final int port = Ports.freeRange();

  private Postgres(Path home) throws IOException {
    this.home = home.toAbsolutePath();
  }

  /// Returns when clients can connect.
  ///
  /// @param home holds the data, which a later start finds again. For root, other users must be
  ///   able to reach it.
  /// @param settings such as `fsync=off`
  public static Postgres start(Path home, String... settings)
      throws IOException, InterruptedException {
    var postgres = new Postgres(home);
    if (!Files.exists(postgres.data())) {
      postgres.create();
    }
    var options = new StringBuilder("-h 127.0.0.1 -k '' -c timezone=UTC -p " + postgres.port);
    Stream.of(settings).forEach(setting -> options.append(" -c ").append(setting));
    postgres.run("pg_ctl", "start", "--wait", "--log=server.log", "--options=" + options);
    AtExit.close(postgres);
    return postgres;
  }

  @Override
  public String name() {
    return "PostgreSQL";
  }

  @Override
  public Connection connect() throws IOException, SQLException {
    String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    return DriverManager.getConnection(url, USER, Files.readString(passwordFile()));
  }

  @Override
  public List<ProcessHandle> processes() throws IOException {
    long pid = Long.parseLong(Files.readAllLines(data().resolve("postmaster.pid")).getFirst());
    return ProcessHandle.of(pid).stream()
        .flatMap(postmaster -> Stream.concat(Stream.of(postmaster), postmaster.children()))
        .toList();
  }

  @Override
  public void close() {
    AtExit.forget(this);
    try {
      run("pg_ctl", "stop", "--wait", "--mode=fast", "--timeout=600");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while stopping " + data(), e);
    }
  }

  private void create() throws IOException, InterruptedException {
    Files.createDirectories(home);
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
    Files.writeString(passwordFile(), UUID.randomUUID().toString());
    if (NEEDS_ANOTHER_USER) {
      var users = home.getFileSystem().getUserPrincipalLookupService();
      for (Path path : List.of(home, passwordFile())) {
        Files.setOwner(path, users.lookupPrincipalByName(OTHER_USER));
      }
    }
    run(
        "initdb",
        "--username=" + USER,
        "--pwfile=" + passwordFile(),
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",
        "--no-sync");
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    var command = new ArrayList<String>();
    if (NEEDS_ANOTHER_USER) {
      command.addAll(List.of("runuser", "-u", OTHER_USER, "--"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=" + data()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("PostgreSQL's " + program + " failed: " + output.strip());
    }
  }

  private Path data() {
    return home.resolve("data");
  }

  private Path passwordFile() {
    return home.resolve("password");
  }

  private static Path findPrograms() throws IOException {
    var directories = new ArrayList<Path>();
    Splitter.on(File.pathSeparator)
        .split(System.getenv().getOrDefault("PATH", ""))
        .forEach(entry -> directories.add(Path.of(entry).toAbsolutePath()));
    if (Files.isDirectory(DEBIAN_VERSIONS)) {
      try (Stream<Path> versions = Files.list(DEBIAN_VERSIONS)) {
        versions.sorted(Comparator.reverseOrder()).forEach(v -> directories.add(v.resolve("bin")));
      }
    }
    for (Path directory : directories) {
      if (Files.isExecutable(directory.resolve("initdb"))) {
        return requireNonNull(directory.resolve("initdb").toRealPath().getParent());
      }
    }
    throw new IOException(
        "PostgreSQL's initdb is not on the PATH;"
            + " get it with apt-get install postgresql or brew install postgresql");
  }
}
