package skein.tiering;

import java.util.LinkedHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.federation.location.ObjectStore;

/// The stores of the tablespaces that this process has used, each with its connections. One stays
/// open after its tablespace is dropped, so that the objects left in it can still be deleted.
final class OpenStores implements AutoCloseable {
  private final Function<String, @Nullable Tablespace> catalog;
  private final Function<Tablespace, ObjectStore> opener;

  /// In the order in which they were opened.
  private final LinkedHashMap<Tablespace, ObjectStore> stores = new LinkedHashMap<>();

  OpenStores(
      Function<String, @Nullable Tablespace> catalog, Function<Tablespace, ObjectStore> opener) {
    this.catalog = catalog;
    this.opener = opener;
  }

  synchronized ObjectStore of(Tablespace tablespace) {
    return stores.computeIfAbsent(tablespace, opener);
  }

  ObjectStore holding(ObjectName object) {
    Tablespace current = catalog.apply(object.tablespace());
    return of(current != null && object.isIn(current) ? current : dropped(object));
  }

  private synchronized Tablespace dropped(ObjectName object) {
    return stores.sequencedKeySet().reversed().stream()
        .filter(object::isIn)
        .findFirst()
        .orElseThrow(
            () ->
                SqlError.of(
                        SqlState.UNDEFINED_OBJECT,
                        "tablespace \"%s\" at \"%s\" no longer exists",
                        object.tablespace(),
                        object.location())
                    .hint("Create it again with the same name and location."));
  }

  @Override
  public synchronized void close() {
    stores.values().forEach(ObjectStore::close);
    stores.clear();
  }
}
