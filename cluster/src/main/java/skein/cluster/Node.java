package skein.cluster;

/// A process of the cluster.
///
/// @param id a segment's number; -1 for a coordinator
/// @param up whether it holds a lease, which one that was killed does for some seconds more
public record Node(Role role, int id, String name, String address, long pid, boolean up) {
  public enum Role {
    COORDINATOR,
    SEGMENT
  }

  static Node thisProcess(Role role, int id, String name, String address) {
    return new Node(role, id, name, address, ProcessHandle.current().pid(), true);
  }
}
