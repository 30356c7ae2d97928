package skein.sql.command;

import java.util.List;
import skein.core.catalog.Relation;
import skein.core.catalog.Tablespace;

/// Records to put into the catalog and to drop from it, all at once. The change is valid for the
/// catalog version that it was compiled against; if that has moved, compile again.
public record CatalogChange(Entries put, Entries dropped) {
  /// What `IF EXISTS` and `IF NOT EXISTS` come to when they apply.
  public static final CatalogChange NONE = new CatalogChange(Entries.NONE, Entries.NONE);

  /// @param relations when dropped, with all their partitions and all that CASCADE reached
  public record Entries(
      List<String> schemas, List<Relation> relations, List<Tablespace> tablespaces) {
    public static final Entries NONE = new Entries(List.of(), List.of(), List.of());

    public static Entries of(Relation relation) {
      return new Entries(List.of(), List.of(relation), List.of());
    }

    public static Entries of(Tablespace tablespace) {
      return new Entries(List.of(), List.of(), List.of(tablespace));
    }
  }

  public static CatalogChange putting(Entries entries) {
    return new CatalogChange(entries, Entries.NONE);
  }

  public static CatalogChange dropping(Entries entries) {
    return new CatalogChange(Entries.NONE, entries);
  }
}
