package skein.engine.kernel;

/// A generated loop. It has no state, so all workers share it.
interface Kernel {
  /// Runs the rows from `from` up to `to`.
  ///
  /// @return `to`, or the row at which a numeric outgrew 64 bits; that row has had no effect
  int run(Frame frame, int from, int to);
}
