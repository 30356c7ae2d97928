package skein.cluster.store;

/// Asks for one key, or for all keys that start with it.
///
/// @param changedAfter leaves out the keys whose last put is at or before this revision
/// @param keysOnly makes the values empty
public record Query(String key, boolean isPrefix, long changedAfter, boolean keysOnly) {
  public static Query key(String key) {
    return new Query(key, false, 0, false);
  }

  public static Query prefix(String prefix) {
    return changes(prefix, 0);
  }

  public static Query changes(String prefix, long changedAfter) {
    return new Query(prefix, true, changedAfter, false);
  }

  public static Query keys(String prefix) {
    return new Query(prefix, true, 0, true);
  }
}
