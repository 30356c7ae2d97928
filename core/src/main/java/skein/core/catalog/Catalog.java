package skein.core.catalog;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The catalog as of one version.
public final class Catalog {
  /// The name by which a session means the schema of its own temporary relations.
  public static final String TEMPORARY = "pg_temp";

  private final String temporarySchema;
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
    this.temporarySchema = TEMPORARY;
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

  private Catalog(Catalog shared, String temporarySchema) {
    this.temporarySchema = temporarySchema;
    this.version = shared.version;
    this.schemas = shared.schemas;
    this.relationsById = shared.relationsById;
    this.relationsByName = shared.relationsByName;
    this.partitionsByParent = shared.partitionsByParent;
    this.tablespaces = shared.tablespaces;
  }

  /// This catalog for a session that keeps its temporary relations in `schema`. That name starts
  /// with [#TEMPORARY], and is never among the [#schemas].
  public Catalog withTemporarySchema(String schema) {
    return new Catalog(this, schema);
  }

  public String temporarySchema() {
    return temporarySchema;
  }

  public static boolean isTemporary(String schema) {
    return schema.startsWith(TEMPORARY);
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

  /// The temporary relations of other sessions have no name here.
  public @Nullable Relation relation(QualifiedName name) {
    if (name.schema().equals(TEMPORARY)) {
      return relationsByName.get(new QualifiedName(temporarySchema, name.name()));
    }
    boolean isForeign = isTemporary(name.schema()) && !name.schema().equals(temporarySchema);
    return isForeign ? null : relationsByName.get(name);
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

  /// A table and all that are below it, each before its partitions.
  public List<Table> tree(Table table) {
    var tables = new ArrayList<>(List.of(table));
    for (int next = 0; next < tables.size(); next++) {
      tables.addAll(partitions(tables.get(next)));
    }
    return tables;
  }

  /// The tables that hold the rows of `table`: itself, unless it is partitioned.
  public List<Table> leaves(Table table) {
    if (table.partitioning() == null) {
      return List.of(table);
    }
    return partitions(table).stream().flatMap(partition -> leaves(partition).stream()).toList();
  }
}
