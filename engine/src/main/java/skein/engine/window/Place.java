package skein.engine.window;

/// The row whose values are being computed, with its partition and its peers.
final class Place {
  private final Tape.Cursor ahead;
  private final Peers peers;
  private long row = -1;
  private long partitionStart;
  private long partitionEnd;

  Place(Tape tape) {
    ahead = tape.cursor();
    peers = new Peers(tape);
  }

  /// Moves to the next row, which must exist.
  void advance() {
    row++;
    if (row == partitionEnd) {
      partitionStart = row;
      partitionEnd = ahead.nextBreak(row, Tape.NEW_PARTITION);
      peers.moveTo(this, 0);
    } else if (row == peers.end()) {
      peers.moveTo(this, peers.number() + 1);
    }
  }

  long row() {
    return row;
  }

  long partitionStart() {
    return partitionStart;
  }

  long partitionEnd() {
    return partitionEnd;
  }

  long partitionSize() {
    return partitionEnd - partitionStart;
  }

  Peers peers() {
    return peers;
  }
}
