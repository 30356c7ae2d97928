package skein.cluster;

import java.util.Locale;

/// Where the cluster's state is in the MetaStore.
final class Keys {
  static final String CLUSTER = "/skein/cluster";
  static final String SHARD_MAP = "/skein/shard-map";
  static final String NEXT_ID = "/skein/next-id";

  /// Touched by every commit, so that an idle cluster need not write floors.
  static final String LAST_COMMIT = "/skein/last-commit";

  /// Touched by a commit that writes too many tables to stamp each.
  static final String STAMP_OF_ALL = "/skein/stamps/all";

  /// Touched whenever a sequence is set, which outdates the blocks that were taken from it.
  static final String LAST_SEQUENCE_SET = "/skein/last-sequence-set";

  static final String COMMITS = "/skein/commits/";

  // The rest are held under leases.
  static final String NODES = "/skein/nodes/";
  static final String FLOORS = "/skein/floors/";

  /// An owner of transactions is alive exactly as long as it has a key here.
  static final String OWNERS = "/skein/owners/";

  private Keys() {}

  static String node(Node node) {
    return NODES + node.role().name().toLowerCase(Locale.ROOT) + "/" + node.name();
  }

  static String transaction(String owner, long number) {
    return owner + "-" + number;
  }

  static String ownerOf(String transaction) {
    return transaction.substring(0, transaction.lastIndexOf('-'));
  }
}
