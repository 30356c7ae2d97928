package skein.tiering;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.engine.pipeline.Cancellation;
import skein.federation.location.Locations;
import skein.federation.location.ObjectStore;
import skein.federation.parquet.ParquetLayout;
import skein.federation.parquet.ParquetObjectReader;
import skein.federation.parquet.ParquetObjectWriter;
import skein.storage.PartInfo;
import skein.storage.ShardStore;
import skein.storage.TableRewrite;
import skein.storage.part.ColdObject;
import skein.storage.part.PartReader;

/// The cold tier of one process, shared by its shards. Any thread may call.
public final class ColdStorage implements ColdObject.Opener, AutoCloseable {
  /// Parts are joined into objects of about this size, which is also the most work a crash undoes.
  private static final long OBJECT_BYTES = 128 << 20;

  /// An index of a cold part is sorted in memory.
  private static final long OBJECT_ROWS = 4 << 20;

  /// The share of dead rows at which the background job should [#vacuum] an object.
  public static final double WASTEFUL_SHARE = 0.2;

  private static final Logger LOG = LoggerFactory.getLogger(ColdStorage.class);

  private final String clusterId;
  private final OpenStores stores;

  /// @param tablespaces looks a name up in the current catalog
  public ColdStorage(String clusterId, Function<String, @Nullable Tablespace> tablespaces) {
    this(clusterId, new OpenStores(tablespaces, Locations::open));
  }

  ColdStorage(String clusterId, OpenStores stores) {
    this.clusterId = clusterId;
    this.stores = stores;
  }

  /// The name of the tablespace that holds the object.
  public static String tablespaceOf(ColdObject object) {
    return ObjectName.parse(object.location()).tablespace();
  }

  @Override
  public PartReader open(ColdObject object) {
    ObjectName name = ObjectName.parse(object.location());
    var reader = new ParquetObjectReader(name.key(), ParquetLayout.fromBytes(object.descriptor()));
    ObjectStore store = stores.holding(name);
    return (group, columns) -> reader.read(store, group, columns);
  }

  /// Moves all rows that a shard holds of `table`. If it fails or is cut, each part is whole in its
  /// old place or its new one, and a second call moves the rest.
  ///
  /// @param target null for the shard's own disk
  public void move(
      ShardStore store,
      int shard,
      long epoch,
      Table table,
      @Nullable Tablespace target,
      Cancellation cancellation) {
    try (TableRewrite rewrite = store.rewrite(table, cancellation)) {
      List<PartInfo> misplaced =
          rewrite.parts().stream().filter(part -> !isIn(part, target)).toList();
      if (target == null) {
        misplaced.forEach(rewrite::promote);
      } else {
        for (List<PartInfo> parts : joinSmall(misplaced)) {
          ObjectName name = ObjectName.create(target, clusterId, table.id(), shard, epoch);
          demote(rewrite, table, parts, name, stores.of(target));
        }
      }
    } finally {
      collect(store);
    }
  }

  /// Writes the cold objects of `table` anew in which rows are dead, each in its own tablespace.
  ///
  /// @param share the least share of dead rows that is worth it; 0 for any
  public void vacuum(
      ShardStore store,
      int shard,
      long epoch,
      Table table,
      double share,
      Cancellation cancellation) {
    Set<Long> wasteful =
        store.wastefulParts(table.id(), share).stream()
            .filter(part -> part.cold() != null)
            .map(PartInfo::id)
            .collect(Collectors.toSet());
    if (wasteful.isEmpty()) {
      return;
    }
    try (TableRewrite rewrite = store.rewrite(table, cancellation)) {
      for (PartInfo part : rewrite.parts()) {
        if (wasteful.contains(part.id())) {
          ObjectName old = ObjectName.parse(requireNonNull(part.cold()).location());
          ObjectName name = old.sibling(clusterId, table.id(), shard, epoch);
          demote(rewrite, table, List.of(part), name, stores.holding(old));
        }
      }
    } finally {
      collect(store);
    }
  }

  private static boolean isIn(PartInfo part, @Nullable Tablespace target) {
    ColdObject cold = part.cold();
    return cold == null
        ? target == null
        : target != null && ObjectName.parse(cold.location()).isIn(target);
  }

  private static List<List<PartInfo>> joinSmall(List<PartInfo> parts) {
    var objects = new ArrayList<List<PartInfo>>();
    long objectBytes = 0;
    long objectRows = 0;
    for (PartInfo part : parts) {
      long partBytes = part.localBytes() + part.coldBytes();
      if (objects.isEmpty()
          || objectBytes + partBytes > OBJECT_BYTES
          || objectRows + part.rowCount() > OBJECT_ROWS) {
        objects.add(new ArrayList<>());
        objectBytes = 0;
        objectRows = 0;
      }
      objects.getLast().add(part);
      objectBytes += partBytes;
      objectRows += part.rowCount();
    }
    return objects;
  }

  private static void demote(
      TableRewrite rewrite,
      Table table,
      List<PartInfo> parts,
      ObjectName name,
      ObjectStore target) {
    rewrite.demote(
        parts,
        name.format(),
        (columns, groups) -> {
          try (ObjectStore.Upload upload = target.create(name.key())) {
            var writer = new ParquetObjectWriter(upload, columns, table.compression());
            groups.forEachRemaining(writer::write);
            ParquetLayout layout = writer.finish();
            upload.commit();
            return new ColdObject(name.format(), layout.toBytes(), layout.sizeBytes());
          }
        });
  }

  /// Deletes the objects that the shard no longer needs: those of dropped tables, replaced parts
  /// and failed uploads.
  ///
  /// @return false if some could not be deleted; the next call tries them again
  @CanIgnoreReturnValue
  public boolean collect(ShardStore store) {
    try {
      store.collectColdObjects(location -> delete(ObjectName.parse(location)));
      return true;
    } catch (SqlError e) {
      LOG.warn("Unused cold objects stay for now: {}", e.getMessage());
      return false;
    }
  }

  /// A shard copied from another cluster names objects that the other cluster may still need.
  private void delete(ObjectName object) {
    if (object.belongsTo(clusterId)) {
      stores.holding(object).delete(object.key());
    }
  }

  @Override
  public void close() {
    stores.close();
  }
}
