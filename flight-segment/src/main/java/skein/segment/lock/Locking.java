package skein.segment.lock;

/// The locks of one segment that its shards do not keep.
public record Locking(TableLocks tables, Waits waits) {
  public static Locking of(int segment) {
    var waits = new Waits(segment);
    return new Locking(new TableLocks(segment, waits), waits);
  }
}
