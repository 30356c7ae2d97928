package skein.storage.state;

import com.google.common.collect.ImmutableList;
import java.util.List;
import skein.engine.block.RowGroup;
import skein.storage.log.LogRecord.Addition;
import skein.storage.part.Part;
import skein.storage.part.PartDirectory;
import skein.storage.stash.Chunk;
import skein.storage.stash.StashGroup;

/// An [Addition] in memory.
public record NewRows(long tableId, List<Part> parts, List<Chunk> chunks) {
  static NewRows open(Addition addition, PartDirectory directory) {
    addition.stashed().forEach(rows -> directory.reserveId(rows.id()));
    return new NewRows(
        addition.tableId(),
        addition.parts().stream().map(file -> new Part(directory, file)).toList(),
        addition.stashed().stream().map(Chunk::new).toList());
  }

  Addition toAddition() {
    return new Addition(
        tableId,
        parts.stream().map(Part::file).toList(),
        chunks.stream().map(Chunk::stored).toList());
  }

  /// The parts must be pinned.
  public List<RowGroup> rowGroups() {
    var groups = ImmutableList.<RowGroup>builder();
    parts.forEach(part -> groups.addAll(part.rowGroups()));
    return groups.addAll(StashGroup.of(chunks)).build();
  }
}
