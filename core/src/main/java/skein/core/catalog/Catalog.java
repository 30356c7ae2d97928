package skein.core.catalog;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The catalog as of one version.
public final class Catalog {
  private final long version;
  private final List<String> schemas;
  private final ImmutableMap<Long, Relation> relationsById;
  private final ImmutableMap<QualifiedName, Relation> relationsByName;
  private final ImmutableListMultimap<Long, Table> partitionsByParent;
  private final ImmutableMap<String, Tablespace> tablespaces;

  public Catalog(
      long version,
      Collection<String> schemas,
      Collection<? extends Relation> relations,
      Collection<Tablespace> tablespaces) {
    List<Relation> all = List.copyOf(relations);
    this.version = version;
    this.schemas = List.copyOf(schemas);
    this.relationsById = Maps.uniqueIndex(all, Relation::id);
    this.relationsByName = Maps.uniqueIndex(all, Relation::name);
    this.tablespaces = Maps.uniqueIndex(tablespaces, Tablespace::name);
    var partitions = ImmutableListMultimap.<Long, Table>builder();
    for (Relation relation : all) {
      if (relation instanceof Table table && table.parent() != null) {
        partitions.put(table.parent().tableId(), table);
      }
    }
    this.partitionsByParent = partitions.build();
  }

  public long version() {
    return version;
  }

  public List<String> schemas() {
    return schemas;
  }

  public Collection<Relation> relations() {
    return relationsById.values();
  }

  public Collection<Tablespace> tablespaces() {
    return tablespaces.values();
  }

  public @Nullable Relation relation(QualifiedName name) {
    return relationsByName.get(name);
  }

  public @Nullable Relation relation(long id) {
    return relationsById.get(id);
  }

  public @Nullable Tablespace tablespace(String name) {
    return tablespaces.get(name);
  }

  public List<Table> partitions(Table table) {
    return partitionsByParent.get(table.id());
  }

  /// The tables that hold the rows of `table`: itself, unless it is partitioned.
  public List<Table> leaves(Table table) {
    if (table.partitioning() == null) {
      return List.of(table);
    }
    return partitions(table).stream().flatMap(partition -> leaves(partition).stream()).toList();
  }
}
