package skein.engine.window;

/// Walks forward through the groups of peers in a partition.
final class Peers {
  private final Tape.Cursor cursor;
  private long partitionStart = -1;
  private long number;
  private long start;
  private long end;

  Peers(Tape tape) {
    cursor = tape.cursor();
  }

  /// Moves to the group with the number `wanted`, counted from 0, or else to the partition's last.
  void moveTo(Place place, long wanted) {
    if (partitionStart != place.partitionStart()) {
      partitionStart = place.partitionStart();
      number = -1;
      end = partitionStart;
    }
    while (number < wanted && end < place.partitionEnd()) {
      number++;
      start = end;
      end = cursor.nextBreak(start, Tape.NEW_GROUP);
    }
  }

  long number() {
    return number;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }
}
