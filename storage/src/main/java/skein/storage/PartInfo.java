package skein.storage;

import org.jspecify.annotations.Nullable;
import skein.storage.part.ColdObject;

/// One part of a table.
///
/// @param id unique within the shard
/// @param localBytes the size of a hot part's file; 0 for a cold part, which keeps no values here
/// @param cold null for a hot part
public record PartInfo(
    long id, long rowCount, int rowGroupCount, long localBytes, @Nullable ColdObject cold) {
  public long coldBytes() {
    return cold == null ? 0 : cold.sizeBytes();
  }
}
