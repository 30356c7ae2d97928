package skein.engine.function;

/// For how long equal arguments give equal results.
public enum Volatility {
  IMMUTABLE,
  /// Within one statement: the result depends on the time zone or on `now()`.
  STABLE,
  VOLATILE
}
