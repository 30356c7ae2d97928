package skein.engine.function;

/// Where a cast applies. Each context also allows the casts of those before it.
public enum CastContext {
  /// In any expression.
  IMPLICIT,
  /// When a value is stored in a column.
  ASSIGNMENT,
  /// Only where the cast is written.
  EXPLICIT
}
