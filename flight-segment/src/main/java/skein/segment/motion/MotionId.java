package skein.segment.motion;

/// Names the rows that one instance of a slice sends to one instance of the slice above it.
///
/// @param sender a segment, or [#COORDINATOR]
/// @param receiver a segment, or [#COORDINATOR]
public record MotionId(String query, int slice, int sender, int receiver) {
  public static final int COORDINATOR = -1;

  /// What errors call a sender or a receiver.
  public static String describe(int process) {
    return process == COORDINATOR ? "the coordinator" : "segment " + process;
  }
}
