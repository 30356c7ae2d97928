package skein.sql.command;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import skein.core.catalog.Catalog;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Relation;
import skein.core.catalog.Tablespace;

/// Records to put into the catalog and to drop from it, all at once. The change is valid for the
/// catalog version that it was compiled against; if that has moved, compile again.
public record CatalogChange(Entries put, Entries dropped) {
  /// What `IF EXISTS` and `IF NOT EXISTS` come to when they apply.
  public static final CatalogChange NONE = new CatalogChange(Entries.NONE, Entries.NONE);

  /// @param entries when dropped, with all their partitions and all that CASCADE reached
  public record Entries(
      List<String> schemas, List<CatalogEntry> entries, List<Tablespace> tablespaces) {
    public static final Entries NONE = new Entries(List.of(), List.of(), List.of());

    public static Entries of(Relation relation) {
      return new Entries(List.of(), List.of(relation), List.of());
    }

    public static Entries of(Tablespace tablespace) {
      return new Entries(List.of(), List.of(), List.of(tablespace));
    }
  }

  /// The catalog after this change, under the number `version`.
  public Catalog applyTo(Catalog catalog, long version) {
    return new Catalog(
            version,
            changed(catalog.schemas(), Entries::schemas, name -> name),
            changed(catalog.entries(), Entries::entries, CatalogEntry::id),
            changed(catalog.tablespaces(), Entries::tablespaces, Tablespace::name))
        .withTemporarySchema(catalog.temporarySchema());
  }

  private <T> Collection<T> changed(
      Collection<T> before, Function<Entries, List<T>> part, Function<T, Object> key) {
    var after = new LinkedHashMap<Object, T>();
    before.forEach(entry -> after.put(key.apply(entry), entry));
    part.apply(dropped).forEach(entry -> after.remove(key.apply(entry)));
    part.apply(put).forEach(entry -> after.put(key.apply(entry), entry));
    return after.values();
  }

  public static CatalogChange putting(Entries entries) {
    return new CatalogChange(entries, Entries.NONE);
  }

  public static CatalogChange dropping(Entries entries) {
    return new CatalogChange(Entries.NONE, entries);
  }
}
