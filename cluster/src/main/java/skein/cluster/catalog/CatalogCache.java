package skein.cluster.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogObject.RelationObject;
import skein.cluster.catalog.CatalogObject.SchemaObject;
import skein.cluster.catalog.CatalogObject.TablespaceObject;
import skein.cluster.store.Entry;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.core.catalog.Catalog;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Comment;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Tablespace;

/// A coordinator's copy of the catalog, which follows the log. One thread at a time may use it.
public final class CatalogCache {
  /// The key that moves with every edit.
  public static final String VERSION_KEY = CatalogKeys.VERSION;

  private final MetaStore store;
  private final CatalogLog log;
  private NavigableMap<String, CatalogObject> objects = new TreeMap<>();
  private @Nullable Catalog catalog;
  private long catalogRevision;

  public CatalogCache(MetaStore store) {
    this.store = store;
    this.log = new CatalogLog(store);
  }

  /// The catalog as of `revision`, which must not be below that of the last call.
  ///
  /// @param version the entry of [#VERSION_KEY] as of `revision`
  public Catalog advance(long revision, Entry version) {
    if (catalog != null && version.modRevision() == catalogRevision) {
      return catalog;
    }
    long wanted = version.json(Long.class);
    List<Entry> edits =
        store.readAt(revision, List.of(Query.changes(CatalogKeys.LOG, catalogRevision))).all(0);
    if (catalog == null || edits.size() != wanted - catalog.version()) {
      Reading all =
          store.readAt(
              revision, List.of(Query.prefix(CatalogKeys.OBJECTS), Query.prefix(CatalogKeys.LOG)));
      objects = new TreeMap<>();
      all.all(0).forEach(entry -> objects.put(entry.key(), entry.json(CatalogObject.class)));
      edits = all.all(1);
    }
    // Should an edit fail to load, the next call starts over.
    catalog = null;
    for (Entry entry : edits) {
      CatalogEdit edit = log.edit(entry, revision);
      edit.droppedKeys().forEach(objects::remove);
      edit.put().forEach(object -> objects.put(object.key(), object));
    }
    catalog = build(wanted);
    catalogRevision = version.modRevision();
    return catalog;
  }

  private Catalog build(long version) {
    var schemas = new ArrayList<String>();
    var entries = new ArrayList<CatalogEntry>();
    var tablespaces = new ArrayList<Tablespace>();
    for (CatalogObject object : objects.values()) {
      switch (object) {
        case SchemaObject(String name) -> schemas.add(name);
        case RelationObject(Relation relation) -> entries.add(relation);
        case CatalogObject.RoutineObject(Routine routine) -> entries.add(routine);
        case CatalogObject.CommentObject(Comment comment) -> entries.add(comment);
        case TablespaceObject(Tablespace tablespace) -> tablespaces.add(tablespace);
      }
    }
    return new Catalog(version, schemas, entries, tablespaces);
  }
}
