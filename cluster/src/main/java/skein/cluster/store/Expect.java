package skein.cluster.store;

/// Holds if the last put of `key` was at `modRevision` or, for 0, if the key is missing.
public record Expect(String key, long modRevision) {
  public static Expect absent(String key) {
    return new Expect(key, 0);
  }

  public static Expect unchanged(Entry entry) {
    return new Expect(entry.key(), entry.modRevision());
  }
}
