package skein.core.catalog;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The catalog as of one version.
public final class Catalog {
  /// The name by which a session means the schema of its own temporary relations.
  public static final String TEMPORARY = "pg_temp";

  /// A warehouse is one database, of this name.
  public static final String DATABASE = "skein";

  private final String temporarySchema;
  private final long version;
  private final List<String> schemas;
  private final ImmutableMap<Long, CatalogEntry> entriesById;
  private final ImmutableListMultimap<QualifiedName, Routine> routinesByName;
  private final ImmutableMap<Comment.Subject, Comment> comments;
  private final ImmutableMap<QualifiedName, Relation> relationsByName;
  private final ImmutableListMultimap<Long, Table> partitionsByParent;
  private final ImmutableMap<String, Tablespace> tablespaces;

  public Catalog(
      long version,
      Collection<String> schemas,
      Collection<? extends CatalogEntry> entries,
      Collection<Tablespace> tablespaces) {
    Iterable<Relation> all = Iterables.filter(entries, Relation.class);
    this.temporarySchema = TEMPORARY;
    this.version = version;
    this.schemas = List.copyOf(schemas);
    this.entriesById = Maps.uniqueIndex(List.<CatalogEntry>copyOf(entries), CatalogEntry::id);
    this.routinesByName = Multimaps.index(Iterables.filter(entries, Routine.class), Routine::name);
    this.comments = Maps.uniqueIndex(Iterables.filter(entries, Comment.class), Comment::subject);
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
    this.entriesById = shared.entriesById;
    this.routinesByName = shared.routinesByName;
    this.comments = shared.comments;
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

  public Collection<CatalogEntry> entries() {
    return entriesById.values();
  }

  public Collection<Relation> relations() {
    return relationsByName.values();
  }

  public Collection<Routine> routines() {
    return routinesByName.values();
  }

  public Collection<Comment> comments() {
    return comments.values();
  }

  public Collection<Tablespace> tablespaces() {
    return tablespaces.values();
  }

  /// The temporary relations of other sessions have no name here.
  public @Nullable Relation relation(QualifiedName name) {
    QualifiedName stored = stored(name);
    return isVisible(stored) ? relationsByName.get(stored) : null;
  }

  /// The functions of one name.
  public List<Routine> routines(QualifiedName name) {
    QualifiedName stored = stored(name);
    return isVisible(stored) ? routinesByName.get(stored) : List.of();
  }

  /// The name with the session's own schema in the place of [#TEMPORARY].
  public QualifiedName stored(QualifiedName name) {
    return name.schema().equals(TEMPORARY) ? new QualifiedName(temporarySchema, name.name()) : name;
  }

  /// The inverse of [#stored].
  public QualifiedName shown(QualifiedName name) {
    return name.schema().equals(temporarySchema) ? new QualifiedName(TEMPORARY, name.name()) : name;
  }

  /// False for what is temporary and belongs to another session.
  public boolean isVisible(QualifiedName stored) {
    return !isTemporary(stored.schema()) || stored.schema().equals(temporarySchema);
  }

  public @Nullable CatalogEntry entry(long id) {
    return entriesById.get(id);
  }

  public @Nullable Comment comment(Comment.Subject subject) {
    return comments.get(subject);
  }

  /// The text of the comment on something, if it has one.
  public @Nullable String remark(Comment.Subject subject) {
    Comment comment = comment(subject);
    return comment == null ? null : comment.text();
  }

  public @Nullable Relation relation(long id) {
    return entry(id) instanceof Relation relation ? relation : null;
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
