package skein.tiering;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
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
    try (TableRewrite rewrite = store.rewrite(table)) {
      List<PartInfo> misplaced =
          rewrite.parts().stream().filter(part -> !isIn(part, target)).toList();
      if (target == null) {
        misplaced.forEach(part -> rewrite.promote(part, cancellation));
      } else {
        for (List<PartInfo> parts : joinSmall(misplaced)) {
          ObjectName name = ObjectName.create(target, clusterId, table.id(), shard, epoch);
          demote(rewrite, table, parts, name, stores.of(target), cancellation);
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
    for (PartInfo part : parts) {
      long partBytes = part.localBytes() + part.coldBytes();
      if (objects.isEmpty() || objectBytes + partBytes > OBJECT_BYTES) {
        objects.add(new ArrayList<>());
        objectBytes = 0;
      }
      objects.getLast().add(part);
      objectBytes += partBytes;
    }
    return objects;
  }

  private static void demote(
      TableRewrite rewrite,
      Table table,
      List<PartInfo> parts,
      ObjectName name,
      ObjectStore target,
      Cancellation cancellation) {
    rewrite.announceUpload(name.format());
    ParquetLayout layout;
    try (ObjectStore.Upload upload = target.create(name.key())) {
      var writer = new ParquetObjectWriter(upload, table.columns(), table.compression());
      for (PartInfo part : parts) {
        for (RowGroup group : rewrite.rowGroups(part)) {
          cancellation.check();
          writer.write(read(group, table.columns()));
        }
      }
      layout = writer.finish();
      upload.commit();
    }
    rewrite.replaceWithCold(
        parts, new ColdObject(name.format(), layout.toBytes(), layout.sizeBytes()));
  }

  private static Batch read(RowGroup group, List<Column> columns) {
    group.prefetch(columns);
    return new Batch(
        group.rowCount(), columns.stream().map(column -> group.read(column).toVector()).toList());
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
