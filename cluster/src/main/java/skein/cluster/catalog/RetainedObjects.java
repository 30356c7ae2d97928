package skein.cluster.catalog;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogObject.RelationObject;
import skein.cluster.catalog.CatalogObject.TablespaceObject;
import skein.cluster.store.Entry;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;

/// What a segment needs of the catalog: the objects that some snapshot may still name. A dropped
/// object is among them until its edit is folded.
public final class RetainedObjects {
  /// All tables that a snapshot from `since` on can name, as far as they exist at `revision`.
  ///
  /// @param definitions by id, the newest last
  public record Tables(ListMultimap<Long, Table> definitions, long since, long revision) {}

  private static final List<Query> VERSIONS =
      List.of(Query.key(CatalogKeys.VERSION), Query.key(CatalogKeys.FOLDED));

  private final MetaStore store;
  private long loadedRevision;
  private final Map<Long, Table> foldedTables = new HashMap<>();
  private Tables tables = new Tables(ImmutableListMultimap.of(), 0, 0);
  private Map<String, Tablespace> tablespaces = Map.of();

  public RetainedObjects(MetaStore store) {
    this.store = store;
  }

  /// A table that had committed rows before this call and is missing here can never be read again.
  public synchronized Tables tables() {
    long revision = refresh();
    return new Tables(tables.definitions(), tables.since(), revision);
  }

  public synchronized @Nullable Tablespace tablespace(String name) {
    refresh();
    return tablespaces.get(name);
  }

  /// Returns the revision as of which all is up to date.
  @CanIgnoreReturnValue
  private long refresh() {
    Reading versions = store.read(VERSIONS);
    if (Math.max(Entry.revisionOf(versions.single(0)), Entry.revisionOf(versions.single(1)))
        <= loadedRevision) {
      return versions.revision();
    }
    Reading reading =
        store.read(
            List.of(
                Query.keys(CatalogKeys.RELATIONS),
                Query.prefix(CatalogKeys.TABLESPACES),
                Query.prefix(CatalogKeys.LOG),
                Query.key(CatalogKeys.FOLDED),
                Query.changes(CatalogKeys.RELATIONS, loadedRevision)));
    var ids = new HashSet<Long>();
    var objects = new ArrayList<CatalogObject>();
    reading.all(0).forEach(e -> ids.add(CatalogKeys.number(CatalogKeys.RELATIONS, e.key())));
    foldedTables.keySet().retainAll(ids);
    for (Entry entry : reading.all(4)) {
      if (entry.json(CatalogObject.class) instanceof RelationObject(Table table)) {
        foldedTables.put(table.id(), table);
      }
    }
    reading.all(1).forEach(entry -> objects.add(entry.json(CatalogObject.class)));
    var log = new CatalogLog(store);
    for (Entry entry : reading.all(2)) {
      objects.addAll(log.edit(entry, reading.revision()).put());
    }
    var definitions = ImmutableListMultimap.<Long, Table>builder().putAll(foldedTables.entrySet());
    var byName = new HashMap<String, Tablespace>();
    for (CatalogObject object : objects) {
      if (object instanceof TablespaceObject(Tablespace tablespace)) {
        byName.put(tablespace.name(), tablespace);
      } else if (object instanceof RelationObject(Table table)) {
        definitions.put(table.id(), table);
      }
    }
    Entry folded = reading.single(3);
    tables =
        new Tables(
            definitions.build(), folded == null ? 0 : folded.json(Long.class), reading.revision());
    tablespaces = byName;
    loadedRevision = reading.revision();
    return loadedRevision;
  }
}
