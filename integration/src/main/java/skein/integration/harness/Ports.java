package skein.integration.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

public final class Ports {
  private static final int RANGE_SIZE = 200;
  private static final int FIRST_PORT = 20_000;
  private static final int RANGE_COUNT = 60; // All are below the ports of outgoing connections.

  private static final AtomicInteger NEXT_RANGE =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(RANGE_COUNT));

  private Ports() {}

  /// The first of as many free ports as a local cluster may use.
  public static int freeRange() throws IOException {
    for (int attempt = 0; attempt < RANGE_COUNT; attempt++) {
      int first = FIRST_PORT + NEXT_RANGE.getAndIncrement() % RANGE_COUNT * RANGE_SIZE;
      if (IntStream.range(first, first + RANGE_SIZE).allMatch(Ports::isFree)) {
        return first;
      }
    }
    throw new IOException("there is no free range of " + RANGE_SIZE + " ports");
  }

  static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
