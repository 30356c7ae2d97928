package skein.coordinator;

import java.nio.file.Path;
import skein.cluster.Cluster;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;
import skein.segment.SegmentOptions;
import skein.segment.SegmentServer;

/// A whole warehouse in one process: a MetaStore in a file, one segment, and a coordinator that
/// reaches it without the network.
public final class EmbeddedWarehouse implements AutoCloseable {
  private static final String META_STORE_FILE = "meta.db";
  private static final String SEGMENT_DIRECTORY = "segment";

  private final Coordinator coordinator;

  private EmbeddedWarehouse(Parts parts, Path dataDirectory, CoordinatorOptions options) {
    MetaStore store = parts.add(SqliteMetaStore.open(dataDirectory.resolve(META_STORE_FILE)));
    Cluster cluster = Cluster.create(store, 1, 1);
    var segmentOptions =
        SegmentOptions.of(0, dataDirectory.resolve(SEGMENT_DIRECTORY), options.memoryBytes());
    SegmentServer segment = parts.add(SegmentServer.startInProcess(cluster, segmentOptions));
    coordinator =
        new Coordinator(parts, cluster, options, segment.clients(), segmentOptions.queryMemory());
  }

  /// Creates or recovers the warehouse in `dataDirectory`, and returns when clients can connect.
  public static EmbeddedWarehouse start(Path dataDirectory, CoordinatorOptions options) {
    return Parts.assemble(parts -> new EmbeddedWarehouse(parts, dataDirectory, options));
  }

  /// The port of Flight SQL.
  public int port() {
    return coordinator.port();
  }

  @Override
  public void close() {
    coordinator.close();
  }
}
