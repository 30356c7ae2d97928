package skein.engine.pipeline;

/// Virtual threads are not preempted, so a worker that computes for long has to give way to those
/// of other queries, and to the threads that would cancel it.
public final class Turns {
  public static final long TURN_NANOS = 4_000_000;

  private static final ThreadLocal<long[]> TURN_END =
      ThreadLocal.withInitial(() -> new long[] {System.nanoTime() + TURN_NANOS});

  private Turns() {}

  /// Yields if this thread's turn is over, and throws if its query is cancelled.
  @SuppressWarnings("ThreadPriorityCheck") // Yielding is how virtual threads share a carrier.
  public static void giveWay(Cancellation cancellation) {
    long[] end = TURN_END.get();
    if (System.nanoTime() - end[0] > 0 && Thread.currentThread().isVirtual()) {
      Thread.yield();
      end[0] = System.nanoTime() + TURN_NANOS;
    }
    cancellation.check();
  }
}
