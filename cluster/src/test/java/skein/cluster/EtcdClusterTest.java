package skein.cluster;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.store.MetaStore;
import skein.cluster.store.TestEtcd;

class EtcdClusterTest extends ClusterContract {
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
}
