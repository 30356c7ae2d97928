package skein.core.plan;

/// What a join returns. LEFT means the probe side, and RIGHT the build side.
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /// Probe rows that have a match.
  LEFT_SEMI,
  /// Probe rows that have no match.
  LEFT_ANTI,
  /// Build rows that have a match.
  RIGHT_SEMI,
  /// Build rows that have no match.
  RIGHT_ANTI,
  /// Each probe row with a mark: the three-valued OR of the mark condition over its matches.
  MARK,
  /// Each probe row with the mark `key IN (build keys)`, which is NULL where SQL says so. It has
  /// one key and no condition.
  MARK_IN;

  /// The kind that returns the same rows when the sides change places. A mark join has none.
  public JoinKind mirror() {
    return switch (this) {
      case INNER, FULL -> this;
      case LEFT -> RIGHT;
      case RIGHT -> LEFT;
      case LEFT_SEMI -> RIGHT_SEMI;
      case RIGHT_SEMI -> LEFT_SEMI;
      case LEFT_ANTI -> RIGHT_ANTI;
      case RIGHT_ANTI -> LEFT_ANTI;
      case MARK, MARK_IN -> throw new IllegalStateException(this + " has no mirror");
    };
  }
}
