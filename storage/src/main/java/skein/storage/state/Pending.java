package skein.storage.state;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.storage.log.LogRecord.Prepare;

/// A transaction without an outcome, as the other transactions of the shard see it. The [Ledger]
/// guards its drafts.
public final class Pending {
  private final String name;
  private final Map<Long, Draft> drafts = new LinkedHashMap<>();
  private final AtomicReference<CompletableFuture<?>> nextRelease =
      new AtomicReference<>(new CompletableFuture<>());
  private @Nullable Prepare prepare;

  Pending(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /// By table id.
  public Map<Long, Draft> drafts() {
    return Collections.unmodifiableMap(drafts);
  }

  public Draft draft(long tableId) {
    return drafts.getOrDefault(tableId, Draft.EMPTY);
  }

  public void edit(long tableId, UnaryOperator<Draft> edit) {
    drafts.put(tableId, edit.apply(draft(tableId)));
  }

  /// Whether the log has its writes, so that it may have committed.
  public boolean isPrepared() {
    return prepare != null;
  }

  /// Done when the transaction next gives up rows or keys. Ask while it is seen to hold them.
  public CompletableFuture<?> nextRelease() {
    return requireNonNull(nextRelease.get());
  }

  /// Wakes those who wait for the transaction. Call it with no lock held.
  public void released() {
    requireNonNull(nextRelease.getAndSet(new CompletableFuture<>())).complete(null);
  }

  @Nullable Prepare prepare() {
    return prepare;
  }

  void preparedBy(Prepare record) {
    prepare = record;
  }
}
