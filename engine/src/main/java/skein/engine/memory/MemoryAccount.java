package skein.engine.memory;

/// What one query holds of a [MemoryBudget]. Closing it returns everything. Any thread may use it.
public final class MemoryAccount implements AutoCloseable {
  private final MemoryBudget budget;
  private long heldBytes;
  private boolean closed;

  MemoryAccount(MemoryBudget budget) {
    this.budget = budget;
  }

  /// Charges `bytes`, or returns them if negative. Fails with 53200 when the budget is used up.
  public synchronized void charge(long bytes) {
    if (!closed) {
      budget.charge(bytes);
      heldBytes += bytes;
    }
  }

  private synchronized boolean tryCharge(long bytes, long spareBytes) {
    if (closed) {
      return true;
    }
    if (!budget.tryCharge(bytes, spareBytes)) {
      return false;
    }
    heldBytes += bytes;
    return true;
  }

  public MemoryBudget budget() {
    return budget;
  }

  public Reservation reservation() {
    return new Reservation();
  }

  @Override
  public synchronized void close() {
    charge(-heldBytes);
    closed = true;
  }

  /// The share of one growing structure, used by one thread at a time.
  public final class Reservation implements AutoCloseable {
    private long reservedBytes;

    private Reservation() {}

    public void resize(long bytes) {
      if (bytes != reservedBytes) {
        charge(bytes - reservedBytes);
        reservedBytes = bytes;
      }
    }

    /// Does not grow unless `spareBytes` of the budget would be left.
    public boolean tryResize(long bytes, long spareBytes) {
      boolean granted = bytes == reservedBytes || tryCharge(bytes - reservedBytes, spareBytes);
      if (granted) {
        reservedBytes = bytes;
      }
      return granted;
    }

    @Override
    public void close() {
      resize(0);
    }
  }
}
