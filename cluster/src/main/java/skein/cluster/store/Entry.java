package skein.cluster.store;

import org.jspecify.annotations.Nullable;
import skein.core.json.Json;

/// A key and its value.
///
/// @param createRevision the revision of the put that made the key
/// @param modRevision the revision of its last put
public record Entry(String key, byte[] value, long createRevision, long modRevision) {
  public <T> T json(Class<T> type) {
    return Json.read(value, type);
  }

  /// The key without `prefix`.
  public String keyAfter(String prefix) {
    return key.substring(prefix.length());
  }

  /// The revision of the last put, which for a missing key is 0.
  public static long revisionOf(@Nullable Entry entry) {
    return entry == null ? 0 : entry.modRevision;
  }
}
