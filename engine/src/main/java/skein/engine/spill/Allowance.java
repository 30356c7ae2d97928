package skein.engine.spill;

import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.QueryContext;

/// The memory of one structure that can spill. It never takes more than two thirds of what is free,
/// so whatever starts later still finds some. For one thread at a time.
public final class Allowance implements AutoCloseable {
  /// Spilling less than this would cost more memory than it frees.
  private static final long MAX_FLOOR_BYTES = 1 << 20;

  private static final int FLOORS_PER_BUDGET = 32;

  private final MemoryAccount.Reservation reservation;
  private final long floorBytes;
  private final long ceilingBytes;
  private final int peers;

  public Allowance(QueryContext context, int round) {
    this(context, round, 1);
  }

  /// @param peers how many structures like this one grow side by side; they share the two thirds
  public Allowance(QueryContext context, int round, int peers) {
    this.peers = peers;
    reservation = context.memory().reservation();
    floorBytes =
        Math.min(MAX_FLOOR_BYTES, context.memory().budget().limitBytes() / FLOORS_PER_BUDGET);
    long workMemory = context.settings().workMemoryBytes();
    if (workMemory == 0) {
      ceilingBytes = Long.MAX_VALUE;
    } else {
      ceilingBytes = round == 0 ? workMemory : Math.max(workMemory, floorBytes);
    }
  }

  /// Whether the structure may take `bytes` in all, which are then charged to the query.
  public boolean covers(long bytes) {
    if (bytes > ceilingBytes) {
      return false;
    }
    if (bytes <= floorBytes) {
      require(bytes);
      return true;
    }
    return reservation.tryResize(bytes, bytes / 2 * peers);
  }

  /// Charges `bytes` in all, or fails with 53200.
  public void require(long bytes) {
    reservation.resize(bytes);
  }

  @Override
  public void close() {
    reservation.close();
  }
}
