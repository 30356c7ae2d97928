package skein.app.cluster;

import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Which members a local cluster has, and their ports. It is stored as JSON.
public record Layout(int version, int port, int segments, int coordinators) {
  public static final int MAX_COORDINATORS = 10;
  public static final int MAX_SEGMENTS = 99;

  static final int VERSION = 1;

  private static final int PORTS_PER_COORDINATOR = 10;
  private static final int FIRST_SEGMENT_OFFSET = 100;
  private static final int ETCD_OFFSET = 199;
  private static final int MAX_PORT = 65_535;

  public static Layout of(int port, int segments, int coordinators) {
    requireWithin("--port", port, MAX_PORT - ETCD_OFFSET);
    requireWithin("--segments", segments, MAX_SEGMENTS);
    requireWithin("--coordinators", coordinators, MAX_COORDINATORS);
    return new Layout(VERSION, port, segments, coordinators);
  }

  public int coordinatorPort(int index) {
    return port + PORTS_PER_COORDINATOR * index;
  }

  int segmentPort(int index) {
    return port + FIRST_SEGMENT_OFFSET + index;
  }

  int etcdPort() {
    return port + ETCD_OFFSET;
  }

  private static void requireWithin(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s must be from 1 to %d", option, most);
    }
  }
}
