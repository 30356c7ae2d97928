package skein.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Vector;
import skein.storage.part.ColdObject;
import skein.storage.part.PartReader;

/// A cold tier in memory.
final class ObjectStore implements ColdObject.Opener {
  private final Map<String, List<Map<Integer, Vector>>> objects = new ConcurrentHashMap<>();
  private final AtomicInteger uploads = new AtomicInteger();
  final AtomicInteger fetches = new AtomicInteger();

  Set<String> locations() {
    return objects.keySet();
  }

  @Override
  public PartReader open(ColdObject object) {
    return (group, columns) -> {
      fetches.incrementAndGet();
      Map<Integer, Vector> vectors = objects.get(object.location()).get(group);
      return columns.stream().map(column -> vectors.get(column.id())).toList();
    };
  }

  /// Moves all parts of a rewrite into one new object, and runs `afterUpload` before they are
  /// replaced.
  void demote(TableRewrite rewrite, Runnable afterUpload) {
    String location = "object-" + uploads.incrementAndGet();
    rewrite.demote(
        rewrite.parts(),
        location,
        (columns, batches) -> {
          var groups = new ArrayList<Map<Integer, Vector>>();
          objects.put(location, groups);
          batches.forEachRemaining(
              batch ->
                  groups.add(
                      columns.stream()
                          .collect(
                              Collectors.toMap(
                                  Column::id, column -> batch.column(columns.indexOf(column))))));
          afterUpload.run();
          return new ColdObject(location, new byte[] {1, 2, 3}, 1000);
        });
  }

  /// Moves all parts into one new object.
  void demote(ShardStore shard, Table table) {
    try (TableRewrite rewrite = shard.rewrite(table, new Cancellation())) {
      if (!rewrite.parts().isEmpty()) {
        demote(rewrite, () -> {});
      }
    }
  }

  void promote(ShardStore shard, Table table) {
    try (TableRewrite rewrite = shard.rewrite(table, new Cancellation())) {
      for (PartInfo part : rewrite.parts()) {
        if (part.cold() != null) {
          rewrite.promote(part);
        }
      }
    }
  }

  void collect(ShardStore shard) {
    shard.collectColdObjects(objects::remove);
  }
}
