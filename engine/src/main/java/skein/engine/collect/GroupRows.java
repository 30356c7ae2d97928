package skein.engine.collect;

import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;

/// The rows of one group or frame, in order. They may be on disk, so reading them in that order is
/// fastest.
public interface GroupRows {
  long size();

  /// @param position counts from 0
  @Nullable Datum get(int column, long position);
}
