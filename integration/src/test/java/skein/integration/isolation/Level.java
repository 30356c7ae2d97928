package skein.integration.isolation;

enum Level {
  READ_UNCOMMITTED,
  READ_COMMITTED,
  REPEATABLE_READ,
  SERIALIZABLE;

  String begin() {
    return "BEGIN ISOLATION LEVEL " + name().replace('_', ' ');
  }

  /// Whether a transaction has one snapshot, rather than one for each statement.
  boolean keepsItsSnapshot() {
    return this == REPEATABLE_READ || this == SERIALIZABLE;
  }
}
