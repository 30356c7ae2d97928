package skein.coordinator.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;
import skein.core.settings.Isolation;
import skein.segment.dispatch.Dispatcher;
import skein.segment.dispatch.Transaction;

/// The work of one transaction. One statement at a time may use it, but a query that has started
/// may go on beside later statements. Closing it rolls it back unless it has committed.
public final class OpenTransaction implements AutoCloseable {
  /// A point to roll back to. `command` is also the number of the statement that starts there.
  public record Mark(int command, int definitions) {}

  private final CoordinatorNode node;
  private final Session session;
  private final Transaction onSegments;

  private final long startMicros;
  private final CatalogOverlay overlay = new CatalogOverlay();
  private final List<Runnable> jarHolds = new ArrayList<>();
  private @Nullable Snapshot kept;
  private boolean hasRead;
  private LongFunction<TableStatistics> statistics = _ -> TableStatistics.EMPTY;

  public OpenTransaction(CoordinatorNode node, Dispatcher dispatcher, Session session) {
    this.node = node;
    this.session = session;
    this.onSegments = dispatcher.begin();

    this.startMicros = Activity.nowMicros();
  }

  /// Unique in the cluster.
  public String name() {
    return onSegments.name();
  }

  /// The value of `now()`.
  public long startMicros() {
    return startMicros;
  }

  public Transaction onSegments() {
    return onSegments;
  }

  /// Whether a statement has read data, after which the isolation level cannot change.
  boolean hasRead() {
    return hasRead;
  }

  /// The snapshot for a statement that reads or writes data. The first such statement of REPEATABLE
  /// READ and SERIALIZABLE fixes it for all.
  public Reading read(Isolation isolation) {
    if (!hasRead && isolation.keepsSnapshot()) {
      kept = node.snapshot();
      if (isolation == Isolation.SERIALIZABLE) {
        onSegments.requireSerializable();
      }
    }
    hasRead = true;
    return glance();
  }

  /// The snapshot for a statement that needs only the catalog, and so fixes none.
  public Reading glance() {
    return kept == null ? latest() : reading(kept, false);
  }

  /// A new snapshot, whatever the isolation level.
  public Reading latest() {
    Snapshot snapshot = node.snapshot();
    try {
      return reading(snapshot, true);
    } catch (RuntimeException | Error e) {
      snapshot.close();
      throw e;
    }
  }

  private Reading reading(Snapshot snapshot, boolean isOwned) {
    statistics = snapshot::statistics;
    return new Reading(
        snapshot.withCatalog(overlay.over(session.view(snapshot.catalog()))), isOwned);
  }

  /// @param changed what `definition` makes of the catalog of `reading`
  public void define(Definition definition, Reading reading, Catalog changed) {
    overlay.add(definition, session.view(reading.snapshot().committedCatalog()), changed);
  }

  /// Makes a jar known to all processes, for a function that this transaction defines.
  public void store(String digest, byte[] jar) {
    jarHolds.add(node.holdJar(digest, jar, name()));
  }

  /// Whether it has changed rows or definitions, though these may have been rolled back since.
  public boolean hasWritten() {
    return overlay.size() > 0 || !onSegments.writtenRows().isEmpty();
  }

  /// The newest that its statements have seen.
  public TableStatistics statistics(long tableId) {
    return statistics.apply(tableId);
  }

  public Mark mark() {
    return new Mark(onSegments.nextCommand(), overlay.size());
  }

  /// Undoes the rows, locks and definitions from `mark` on.
  public void rollbackTo(Mark mark) {
    overlay.truncate(mark.definitions());
    onSegments.rollbackTo(mark.command());
  }

  public void commit() {
    onSegments.commit(latest -> overlay.editOf(session.view(latest)));
  }

  @Override
  public void close() {
    try {
      onSegments.close();
    } finally {
      jarHolds.forEach(Runnable::run);
      jarHolds.clear();
      if (kept != null) {
        kept.close();
        kept = null;
      }
    }
  }
}
