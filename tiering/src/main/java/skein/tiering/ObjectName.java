package skein.tiering;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;

/// Names a cold object in a shard's log, without secrets.
///
/// @param location the tablespace's, because a later tablespace may take the same name
/// @param key `CLUSTER/table-ID/shard-N-epoch-E-RANDOM.parquet`, never reused
record ObjectName(String tablespace, String location, String key) {
  private static final String VERSION = "1";

  static ObjectName create(
      Tablespace tablespace, String clusterId, long tableId, int shard, long epoch) {
    return new ObjectName(
        tablespace.name(), tablespace.location(), newKey(clusterId, tableId, shard, epoch));
  }

  /// A new name in the same tablespace.
  ObjectName sibling(String clusterId, long tableId, int shard, long epoch) {
    return new ObjectName(tablespace, location, newKey(clusterId, tableId, shard, epoch));
  }

  private static String newKey(String clusterId, long tableId, int shard, long epoch) {
    String file = "shard-" + shard + "-epoch-" + epoch + "-" + UUID.randomUUID() + ".parquet";
    return clusterId + "/table-" + tableId + "/" + file;
  }

  static ObjectName parse(String text) {
    List<String> words =
        Splitter.on(' ').splitToStream(text).map(word -> URLDecoder.decode(word, UTF_8)).toList();
    if (!words.getFirst().equals(VERSION)) {
      throw SqlError.unsupported("version " + words.getFirst() + " of the name of a cold object")
          .hint("A newer release of Skein wrote it.");
    }
    return new ObjectName(words.get(1), words.get(2), words.get(3));
  }

  /// The version and the three components, each URL-encoded, with blanks between them.
  String format() {
    return Stream.of(VERSION, tablespace, location, key)
        .map(word -> URLEncoder.encode(word, UTF_8))
        .collect(Collectors.joining(" "));
  }

  boolean isIn(Tablespace candidate) {
    return tablespace.equals(candidate.name()) && location.equals(candidate.location());
  }

  boolean belongsTo(String clusterId) {
    return key.startsWith(clusterId + "/");
  }
}
