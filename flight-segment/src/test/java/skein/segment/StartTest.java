package skein.segment;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.Cluster;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;
import skein.segment.flight.ListenOptions;
import skein.segment.flight.Tls;

/// What keeps a segment from starting.
class StartTest {
  @TempDir Path directory;
  private MetaStore store;
  private Cluster cluster;
  private SegmentOptions options;

  @BeforeEach
  void createCluster() {
    store = SqliteMetaStore.open(directory.resolve("meta.db"));
    cluster = Cluster.create(store, 1, 2);
    options = SegmentOptions.of(null, directory.resolve("data"), 64 << 20);
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  private SegmentServer start() {
    return SegmentServer.startInProcess(cluster, options);
  }

  @Test
  void aDirectoryInUse() {
    try (var _ = start()) {
      assertThatThrownBy(this::start)
          .hasMessage(
              "[55006] data directory %s is in use by another Skein process",
              options.dataDirectory());
    }
    start().close();
  }

  @Test
  void aPortInUse() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      assertThatThrownBy(() -> SegmentServer.start(cluster, options, ListenOptions.loopback(port)))
          .hasMessage("[55006] port %d on 127.0.0.1 is in use", port);
    }
    start().close();
  }

  @Test
  void anAddressOpenToTheNetworkWithoutTls() {
    var listen = new ListenOptions(new InetSocketAddress(0), null, null);
    assertThatThrownBy(() -> SegmentServer.start(cluster, options, listen))
        .hasMessageContaining("needs a TLS certificate");
  }

  @Test
  void aCertificateThatIsMissing() {
    Path missing = directory.resolve("missing.pem");
    var listen =
        new ListenOptions(
            ListenOptions.loopback(0).listen(), null, new Tls(missing, missing, null));
    assertThatThrownBy(() -> SegmentServer.start(cluster, options, listen))
        .hasMessageContaining(missing.toString())
        .hasMessageNotContaining("\n");
  }

  @Test
  void theDirectoryOfAnotherCluster() {
    start().close();
    try (MetaStore other = SqliteMetaStore.open(directory.resolve("other.db"))) {
      cluster = Cluster.create(other, 1, 2);
      assertThatThrownBy(this::start).hasMessageContaining("belongs to another cluster");
    }
  }

  @Test
  void aLostShardOrDirectory() throws IOException {
    start().close();
    Path data = options.dataDirectory();
    MoreFiles.deleteRecursively(data.resolve("shard-1"), RecursiveDeleteOption.ALLOW_INSECURE);
    assertThatThrownBy(this::start).hasMessageEndingWith("shard-1 is missing");
    MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    assertThatThrownBy(this::start).hasMessageEndingWith("has its data in another directory");
  }
}
