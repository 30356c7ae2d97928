package skein.cluster.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// A real etcd on a free loopback port, with authentication on.
public final class TestEtcd implements AutoCloseable {
  public static final String PASSWORD = "etcd-test-password";

  private final Path directory;
  private final URI endpoint;
  private Process process;

  public TestEtcd(Path directory) {
    this.directory = directory;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Files.createDirectories(directory);
      endpoint = URI.create("http://127.0.0.1:" + free.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start();
  }

  public void start() {
    String peer = "unix://peer:0";
    var command =
        new ProcessBuilder(
            "etcd",
            "--data-dir=data",
            "--bcrypt-cost=4",
            "--heartbeat-interval=20",
            "--election-timeout=200",
            "--listen-client-urls=" + endpoint,
            "--advertise-client-urls=" + endpoint,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer);
    command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
    command.directory(directory.toFile());
    command.redirectErrorStream(true).redirectOutput(directory.resolve("log").toFile());
    try {
      process = command.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      Eventually.holds(() -> EtcdMetaStore.enableAuthentication(List.of(endpoint), PASSWORD));
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  public EtcdOptions options() {
    return new EtcdOptions(List.of(endpoint), "root", PASSWORD, null);
  }

  public MetaStore connect() {
    return EtcdMetaStore.connect(options());
  }

  /// Connects and deletes every key, so that tests can share one etcd.
  public MetaStore connectEmpty() {
    MetaStore store = connect();
    List<Entry> keys = store.read(List.of(Query.keys("/"))).all(0);
    Write.inGroups(keys.stream().map(key -> Write.delete(key.key())).toList())
        .forEach(store::write);
    return store;
  }

  /// Kills it with SIGKILL.
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
