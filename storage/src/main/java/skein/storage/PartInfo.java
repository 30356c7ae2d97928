package skein.storage;

import org.jspecify.annotations.Nullable;
import skein.storage.part.ColdObject;
import skein.storage.part.Part;
import skein.storage.part.PartFile;

/// One part of a table.
///
/// @param id unique within the shard
/// @param rowCount deleted rows included, until they are vacuumed
/// @param localBytes the size of a hot part's file; 0 for a cold part, which keeps no values here
/// @param cold null for a hot part
public record PartInfo(
    long id, long rowCount, int rowGroupCount, long localBytes, @Nullable ColdObject cold) {
  static PartInfo of(Part part) {
    PartFile file = part.file();
    long localBytes = part.isCold() ? 0 : file.fileBytes();
    return new PartInfo(file.id(), file.rowCount(), file.groupCount(), localBytes, file.cold());
  }

  public long coldBytes() {
    return cold == null ? 0 : cold.sizeBytes();
  }
}
