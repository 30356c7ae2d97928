package skein.engine.function;

/// When a function raises an error. One that cannot may be computed for rows that the query would
/// have dropped first.
public enum Failure {
  NEVER,
  /// Only if its result type has no digit to spare.
  PAST_MAX_DIGITS,
  /// Only for a bad first argument, such as an unknown unit.
  ON_BAD_UNIT,
  /// Only for a bad argument after the first, such as a malformed pattern.
  ON_BAD_PATTERN,
  SOMETIMES
}
