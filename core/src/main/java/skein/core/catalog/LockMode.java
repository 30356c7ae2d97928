package skein.core.catalog;

/// PostgreSQL's modes of table locks, from the weakest up.
public enum LockMode {
  ACCESS_SHARE,
  ROW_SHARE,
  ROW_EXCLUSIVE,
  SHARE_UPDATE_EXCLUSIVE,
  SHARE,
  SHARE_ROW_EXCLUSIVE,
  EXCLUSIVE,
  ACCESS_EXCLUSIVE;

  /// Whether two transactions cannot hold both modes on one table.
  public boolean conflictsWith(LockMode other) {
    return switch (this) {
      case ACCESS_SHARE -> other == ACCESS_EXCLUSIVE;
      case ROW_SHARE -> other.isAtLeast(EXCLUSIVE);
      case ROW_EXCLUSIVE -> other.isAtLeast(SHARE);
      case SHARE_UPDATE_EXCLUSIVE -> other.isAtLeast(SHARE_UPDATE_EXCLUSIVE);
      case SHARE -> other != SHARE && other.isAtLeast(ROW_EXCLUSIVE);
      case SHARE_ROW_EXCLUSIVE -> other.isAtLeast(ROW_EXCLUSIVE);
      case EXCLUSIVE -> other != ACCESS_SHARE;
      case ACCESS_EXCLUSIVE -> true;
    };
  }

  private boolean isAtLeast(LockMode other) {
    return compareTo(other) >= 0;
  }
}
