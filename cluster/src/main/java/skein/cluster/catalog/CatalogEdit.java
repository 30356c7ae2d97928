package skein.cluster.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import skein.cluster.catalog.CatalogObject.SchemaObject;
import skein.cluster.catalog.CatalogObject.TablespaceObject;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Tablespace;

/// Objects to drop from the catalog and then to put into it, all at once and of any number.
public record CatalogEdit(List<String> droppedKeys, List<CatalogObject> put) {
  public static final CatalogEdit NONE = new CatalogEdit(List.of(), List.of());

  public CatalogEdit putting(
      List<String> schemas, List<? extends CatalogEntry> entries, List<Tablespace> tablespaces) {
    return new CatalogEdit(
        droppedKeys, Stream.concat(put.stream(), objects(schemas, entries, tablespaces)).toList());
  }

  public CatalogEdit dropping(
      List<String> schemas, List<? extends CatalogEntry> entries, List<Tablespace> tablespaces) {
    Stream<String> keys = objects(schemas, entries, tablespaces).map(CatalogObject::key);
    return new CatalogEdit(Stream.concat(droppedKeys.stream(), keys).toList(), put);
  }

  public boolean isEmpty() {
    return droppedKeys.isEmpty() && put.isEmpty();
  }

  private static Stream<CatalogObject> objects(
      List<String> schemas, List<? extends CatalogEntry> entries, List<Tablespace> tablespaces) {
    var objects = new ArrayList<CatalogObject>();
    schemas.forEach(name -> objects.add(new SchemaObject(name)));
    entries.forEach(entry -> objects.add(CatalogObject.of(entry)));
    tablespaces.forEach(tablespace -> objects.add(new TablespaceObject(tablespace)));
    return objects.stream();
  }
}
