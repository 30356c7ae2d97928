package skein.engine.function;

/// How to convert values of one type to another.
///
/// @param changesNoBits whether every value is held alike in both types, so that the caller may
///   relabel the value instead of calling the function
public record Cast(Overload function, boolean changesNoBits, boolean canFail) {
  public String id() {
    return function.id();
  }
}
