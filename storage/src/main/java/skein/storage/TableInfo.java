package skein.storage;

import java.util.List;
import skein.storage.state.TableState;

/// What one shard holds of a table.
///
/// @param stashBytes the memory that the stashed rows take
public record TableInfo(long tableId, List<PartInfo> parts, long stashRows, long stashBytes) {
  static TableInfo of(long tableId, TableState table) {
    List<PartInfo> parts =
        table.parts().stream().map(part -> PartInfo.of(part.rows().file())).toList();
    return new TableInfo(tableId, parts, table.stashRows(), table.stashBytes());
  }

  public long rowCount() {
    return stashRows + parts.stream().mapToLong(PartInfo::rowCount).sum();
  }

  public long localBytes() {
    return stashBytes + parts.stream().mapToLong(PartInfo::localBytes).sum();
  }

  public long coldBytes() {
    return parts.stream().mapToLong(PartInfo::coldBytes).sum();
  }
}
