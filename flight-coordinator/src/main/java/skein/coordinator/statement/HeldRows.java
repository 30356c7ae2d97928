package skein.coordinator.statement;

import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import skein.engine.memory.MemoryAccount;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.vector.Batch;

/// Rows that wait in memory, charged to the budget of queries until they are closed. The rows of a
/// write wait so, because no client may see them before the statement is sure to succeed.
public final class HeldRows implements Output, AutoCloseable {
  private final MemoryAccount memory;
  private final List<Batch> batches = new ArrayList<>();

  HeldRows(MemoryBudget budget) {
    memory = budget.openAccount();
  }

  @Override
  public Writer open() {
    return batch -> {
      Batch copy = batch.copy();
      memory.charge(copy.sizeBytes());
      synchronized (this) {
        batches.add(copy);
      }
      return true;
    };
  }

  @Override
  public synchronized int batchCount() {
    return batches.size();
  }

  @Override
  public synchronized boolean truncate(int batchCount) {
    List<Batch> unwanted = batches.subList(batchCount, batches.size());
    memory.charge(-unwanted.stream().mapToLong(Batch::sizeBytes).sum());
    unwanted.clear();
    return true;
  }

  public synchronized long rowCount() {
    return batches.stream().mapToLong(Batch::rowCount).sum();
  }

  synchronized List<Batch> batches() {
    return List.copyOf(batches);
  }

  public void sendTo(BatchSink client) {
    Writer writer = client.open();
    for (Batch batch : batches()) {
      if (!writer.accept(batch)) {
        break;
      }
    }
    writer.finish();
  }

  @Override
  public void close() {
    memory.close();
  }
}
