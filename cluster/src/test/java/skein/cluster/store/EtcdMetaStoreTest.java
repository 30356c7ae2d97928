package skein.cluster.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdMetaStoreTest extends MetaStoreContract {
  @TempDir static Path directory;
  private static TestEtcd etcd;

  @BeforeAll
  static void startEtcd() {
    etcd = new TestEtcd(directory);
  }

  @AfterAll
  static void stopEtcd() {
    etcd.close();
  }

  @Override
  MetaStore openEmpty() {
    return etcd.connectEmpty();
  }

  /// The client stays, and has to reconnect and log in again.
  @Override
  MetaStore restart() {
    etcd.close();
    assertThatThrownBy(() -> store.write(List.of(put("/while-down", ""))))
        .hasMessageStartingWith("[08006] cannot reach etcd");
    etcd.start();
    Eventually.holds(() -> assertThat(store.get("/a")).isNotNull());
    return store;
  }

  @Test
  void aSilentHoldersLeaseExpires() {
    long lease = store.grantLease(Duration.ofSeconds(1));
    store.write(List.of(put("/a", "").under(lease)));
    Eventually.holds(() -> assertThat(store.get("/a")).isNull());
    assertThat(store.renew(lease)).isFalse();
  }

  @Test
  void aLeaseCanBeRenewedAndRevokedAfterEtcdRestarts() {
    long lease = store.grantLease(Duration.ofMinutes(1));
    store.write(List.of(put("/a", "").under(lease)));
    etcd.close();
    etcd.start();
    Eventually.holds(() -> assertThat(store.renew(lease)).isTrue());
    store.revoke(lease);
    assertThat(store.get("/a")).isNull();
  }

  @Test
  void aWrongPasswordIsRefusedAndNotShown() {
    var options = new EtcdOptions(etcd.options().endpoints(), "root", "hunter2", null);
    assertThat(options.toString()).doesNotContain("hunter2");
    assertThatThrownBy(() -> EtcdMetaStore.connect(options))
        .hasMessageStartingWith("[28000]")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void enablingAuthenticationAgainKeepsThePassword() {
    EtcdMetaStore.enableAuthentication(etcd.options().endpoints(), "another");
    try (MetaStore again = etcd.connect()) {
      assertThat(again.get("/a")).isNull();
    }
  }

  @Test
  void endpointsWithAndWithoutTlsDoNotMix() {
    URI plain = etcd.options().endpoints().getFirst();
    List<URI> mixed = List.of(plain, URI.create("https://127.0.0.1:" + plain.getPort()));
    assertThatThrownBy(() -> EtcdMetaStore.connect(new EtcdOptions(mixed, "root", "x", null)))
        .hasMessageStartingWith("[22023]");
  }
}
