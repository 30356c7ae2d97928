package skein.cluster;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;

class EmbeddedClusterTest extends ClusterContract {
  @TempDir Path directory;

  @Override
  MetaStore openEmpty() {
    return SqliteMetaStore.open(directory.resolve("meta.db"));
  }
}
