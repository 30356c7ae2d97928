package skein.storage;

import java.util.List;
import skein.storage.state.TableState;

/// What one shard holds of a table.
///
/// @param stashBytes the memory that the stashed rows take
/// @param deletedRows the rows of the parts and the stash that are deleted but not yet vacuumed
public record TableInfo(
    long tableId, List<PartInfo> parts, long stashRows, long stashBytes, long deletedRows) {
  static TableInfo of(long tableId, TableState table) {
    List<PartInfo> parts = table.parts().stream().map(part -> PartInfo.of(part.rows())).toList();
    return new TableInfo(
        tableId, parts, table.stashRows(), table.stashBytes(), table.deletes().all().size());
  }

  /// Without the deleted rows.
  public long rowCount() {
    return Math.max(
        0, stashRows + parts.stream().mapToLong(PartInfo::rowCount).sum() - deletedRows);
  }

  public long localBytes() {
    return stashBytes + parts.stream().mapToLong(PartInfo::localBytes).sum();
  }

  public long coldBytes() {
    return parts.stream().mapToLong(PartInfo::coldBytes).sum();
  }
}
