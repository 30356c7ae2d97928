package skein.cluster.catalog;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogObject.TablespaceObject;
import skein.cluster.store.Entry;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.core.catalog.Tablespace;

/// What a segment needs of the catalog: the objects that some snapshot may still name. A dropped
/// object is among them until its edit is folded.
public final class RetainedObjects {
  /// The ids of all relations that a snapshot from `since` on can name, as far as they exist yet.
  public record Relations(Set<Long> ids, long since) {}

  private static final List<Query> VERSIONS =
      List.of(Query.key(CatalogKeys.VERSION), Query.key(CatalogKeys.FOLDED));

  private final MetaStore store;
  private long loadedRevision;
  private Relations relations = new Relations(Set.of(), 0);
  private Map<String, Tablespace> tablespaces = Map.of();

  public RetainedObjects(MetaStore store) {
    this.store = store;
  }

  /// A table that had committed rows before this call and is missing here can never be read again.
  public synchronized Relations relations() {
    refresh();
    return relations;
  }

  public synchronized @Nullable Tablespace tablespace(String name) {
    refresh();
    return tablespaces.get(name);
  }

  private void refresh() {
    Reading versions = store.read(VERSIONS);
    if (Math.max(Entry.revisionOf(versions.single(0)), Entry.revisionOf(versions.single(1)))
        <= loadedRevision) {
      return;
    }
    Reading reading =
        store.read(
            List.of(
                Query.keys(CatalogKeys.RELATIONS),
                Query.prefix(CatalogKeys.TABLESPACES),
                Query.prefix(CatalogKeys.LOG),
                Query.key(CatalogKeys.FOLDED)));
    var ids = new HashSet<Long>();
    var objects = new ArrayList<CatalogObject>();
    reading.all(0).forEach(e -> ids.add(CatalogKeys.number(CatalogKeys.RELATIONS, e.key())));
    reading.all(1).forEach(entry -> objects.add(entry.json(CatalogObject.class)));
    var log = new CatalogLog(store);
    for (Entry entry : reading.all(2)) {
      CatalogEdit edit = log.edit(entry, reading.revision());
      ids.addAll(edit.relationIds());
      objects.addAll(edit.put());
    }
    var byName = new HashMap<String, Tablespace>();
    for (CatalogObject object : objects) {
      if (object instanceof TablespaceObject(Tablespace tablespace)) {
        byName.put(tablespace.name(), tablespace);
      }
    }
    Entry folded = reading.single(3);
    relations =
        new Relations(
            Collections.unmodifiableSet(ids), folded == null ? 0 : folded.json(Long.class));
    tablespaces = byName;
    loadedRevision = reading.revision();
  }
}
