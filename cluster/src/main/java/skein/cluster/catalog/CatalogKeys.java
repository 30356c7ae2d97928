package skein.cluster.catalog;

import com.google.common.base.Strings;

/// Where the catalog is in the MetaStore.
final class CatalogKeys {
  /// The number of edits so far.
  static final String VERSION = "/skein/catalog/version";

  /// The commit timestamp of the last edit whose folding has begun.
  static final String FOLDED = "/skein/catalog/folded";

  static final String LOG = "/skein/catalog/log/";
  static final String STAGED = "/skein/catalog/staged/";
  static final String SCHEMAS = "/skein/catalog/objects/schema/";
  static final String RELATIONS = "/skein/catalog/objects/relation/";
  static final String ROUTINES = "/skein/catalog/objects/routine/";
  static final String COMMENTS = "/skein/catalog/objects/comment/";
  static final String TABLESPACES = "/skein/catalog/objects/tablespace/";
  static final String OBJECTS = "/skein/catalog/objects/";
  static final String STATISTICS = "/skein/statistics/tables/";

  /// Touched by each commit that writes to a topmost table, or to a partition below it.
  static final String STAMPS = "/skein/stamps/";

  /// The last value that was handed out of each sequence.
  static final String COUNTERS = "/skein/counters/";

  /// Touched whenever statistics are saved.
  static final String STATISTICS_VERSION = "/skein/statistics/version";

  /// Touched whenever a jar is stored.
  static final String JARS = "/skein/jars/names/";

  static final String JAR_PIECES = "/skein/jars/pieces/";
  static final String JAR_HOLDS = "/skein/jars/holds/";

  private CatalogKeys() {}

  /// A key that sorts as its number does.
  static String numbered(String prefix, long number) {
    return prefix + Strings.padStart(Long.toString(number), 19, '0');
  }

  static long number(String prefix, String key) {
    return Long.parseLong(key.substring(prefix.length()));
  }

  static String stagedBy(String transaction) {
    return STAGED + transaction + "/";
  }
}
