package skein.storage;

import java.util.List;
import skein.engine.block.RowGroup;

/// The rows of a table at one snapshot. Their files stay on disk until this is closed.
public interface TableRead extends AutoCloseable {
  /// None is empty.
  List<RowGroup> rowGroups();

  @Override
  void close();
}
