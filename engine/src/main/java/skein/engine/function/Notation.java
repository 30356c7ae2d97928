package skein.engine.function;

/// How a call is written.
public enum Notation {
  FUNCTION,
  PREFIX,
  INFIX,
  CAST
}
