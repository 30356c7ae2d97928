package skein.engine.aggregate;

import skein.engine.collect.GroupRows;
import skein.engine.vector.Batch;

/// Finds the gathered rows of groups, which are asked for in the order of their keys.
interface GroupFinder extends AutoCloseable {
  /// Names the groups that come next.
  void expect(Batch keys);

  /// The rows of one of those groups, perhaps none. They are valid until the next call.
  GroupRows find(int group);

  @Override
  void close();
}
