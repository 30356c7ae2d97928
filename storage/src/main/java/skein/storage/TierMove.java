package skein.storage;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import skein.core.catalog.Table;
import skein.engine.pipeline.Cancellation;
import skein.storage.log.LogRecord.StrayObject;
import skein.storage.part.ColdObject;
import skein.storage.part.Committed;
import skein.storage.part.Part;
import skein.storage.rewrite.Rewriter;
import skein.storage.state.Ledger;
import skein.storage.state.Pinned;

/// A [TableRewrite] of a table whose lock is held.
final class TierMove implements TableRewrite {
  private final Table table;
  private final Ledger ledger;
  private final Rewriter rewriter;
  private final Cancellation cancellation;
  private final Runnable unlock;
  private final Pinned pinned;
  private final Map<Long, Committed<Part>> remaining = new LinkedHashMap<>();
  private boolean closed;

  TierMove(
      Table table, Ledger ledger, Rewriter rewriter, Cancellation cancellation, Runnable unlock) {
    this.table = table;
    this.ledger = ledger;
    this.rewriter = rewriter;
    this.cancellation = cancellation;
    this.unlock = unlock;
    pinned = Pinned.of(ledger, table.id());
    pinned.committed().parts().forEach(part -> remaining.put(part.rows().id(), part));
  }

  @Override
  public List<PartInfo> parts() {
    return remaining.values().stream().map(part -> PartInfo.of(part.rows())).toList();
  }

  @Override
  public void demote(List<PartInfo> parts, String location, ColdObject.Upload upload) {
    List<Committed<Part>> sources = parts.stream().map(this::find).toList();
    // Held first, or it could be collected while it is being written.
    ledger.parts().heldObjects().add(location);
    try {
      ledger.record(new StrayObject(location));
      rewriter.demote(table, sources, upload, cancellation);
    } finally {
      ledger.parts().heldObjects().remove(location);
    }
    parts.forEach(this::forget);
  }

  @Override
  public void promote(PartInfo part) {
    rewriter.copy(table.id(), List.of(find(part)), cancellation);
    forget(part);
  }

  private Committed<Part> find(PartInfo part) {
    return requireNonNull(remaining.get(part.id()), "the part is not one of this rewrite's");
  }

  /// Unpins at once, so that a long move frees space as it goes.
  private void forget(PartInfo part) {
    pinned.release(find(part).rows());
    remaining.remove(part.id());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      remaining.clear();
      pinned.close();
      unlock.run();
    }
  }
}
