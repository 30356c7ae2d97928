package skein.storage;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import skein.core.catalog.Table;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.storage.log.LogRecord.StrayObject;
import skein.storage.part.ColdObject;
import skein.storage.part.Committed;
import skein.storage.part.Part;
import skein.storage.state.Ledger;
import skein.storage.state.Pinned;

/// A [TableRewrite] of a table whose lock is held.
final class TierMove implements TableRewrite {
  private final Table table;
  private final Ledger ledger;
  private final Rewriter rewriter;
  private final Runnable unlock;
  private final Pinned pinned;
  private final Map<Long, Committed<Part>> remaining = new LinkedHashMap<>();
  private final Set<String> uploads = new HashSet<>();
  private boolean closed;

  TierMove(Table table, Ledger ledger, Rewriter rewriter, Runnable unlock) {
    this.table = table;
    this.ledger = ledger;
    this.rewriter = rewriter;
    this.unlock = unlock;
    pinned = Pinned.of(ledger, table.id());
    pinned.committed().parts().forEach(part -> remaining.put(part.rows().id(), part));
  }

  @Override
  public List<PartInfo> parts() {
    return remaining.values().stream().map(part -> PartInfo.of(part.rows().file())).toList();
  }

  @Override
  public List<RowGroup> rowGroups(PartInfo part) {
    return find(part).rows().uncachedRowGroups();
  }

  @Override
  public void announceUpload(String location) {
    checkState(!closed, "the rewrite is closed");
    // Held first, or it could be collected while it is being written.
    if (uploads.add(location)) {
      ledger.parts().heldObjects().add(location);
      ledger.record(new StrayObject(location));
    }
  }

  @Override
  public void replaceWithCold(List<PartInfo> parts, ColdObject object) {
    checkArgument(uploads.contains(object.location()), "the upload was not announced");
    rewriter.replaceWithCold(table, parts.stream().map(this::find).toList(), object);
    parts.forEach(this::forget);
    uploads.remove(object.location());
    ledger.parts().heldObjects().remove(object.location());
  }

  @Override
  public void promote(PartInfo part, Cancellation cancellation) {
    rewriter.copy(table.id(), List.of(find(part)), cancellation);
    forget(part);
  }

  private Committed<Part> find(PartInfo part) {
    return requireNonNull(remaining.get(part.id()), "the part is not one of this rewrite's");
  }

  /// Unpins at once, so that a long move frees space as it goes.
  private void forget(PartInfo part) {
    remaining.remove(part.id());
    pinned.release(part.id());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      uploads.forEach(ledger.parts().heldObjects()::remove);
      uploads.clear();
      remaining.clear();
      pinned.close();
      unlock.run();
    }
  }
}
