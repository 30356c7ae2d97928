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

  /// One for each call.
  List<Vector> results(int rowCount);
}
