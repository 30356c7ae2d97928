package skein.engine.window;

import java.util.List;
import skein.engine.vector.Vector;

/// Computes the values of one or more calls for the rows of a page.
interface WindowFunction {
  void startPage(int rowCount);

  /// Called for each row in turn.
  ///
  /// @param index the row's number in the page
  void compute(Place place, int index);

  /// Whether the values so far are so large that the page should end here.
  default boolean isFull() {
    return false;
  }

  /// Returns its memory. It may be called more than once.
  default void release() {}

  /// One for each call.
  List<Vector> results(int rowCount);
}
