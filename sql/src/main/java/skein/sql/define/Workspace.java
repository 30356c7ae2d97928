package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.LockMode;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.plan.QueryPlan;
import skein.sql.command.CatalogChange;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;
import skein.sql.command.Environment;
import skein.sql.optimizer.Optimizer;

/// The catalog as a statement is changing it, and the steps that the statement has come to.
final class Workspace {
  private final Environment original;
  private final Set<String> schemas;

  /// Ordered by id, so that compiling a statement again draws the same ids for the same things.
  private final NavigableMap<Long, CatalogEntry> entries = new TreeMap<>();

  /// The id of the relation that has a name, or that has an index of that name.
  private final Map<QualifiedName, Long> names = new HashMap<>();

  private final SetMultimap<Long, Long> partitionIds = TreeMultimap.create();
  private final Map<LockMode, Set<Long>> locked = new EnumMap<>(LockMode.class);
  private final List<DdlStep> steps = new ArrayList<>();

  /// The catalog after the steps so far, and the entries that have been changed since.
  private Catalog flushed;

  private final Set<Long> touched = new TreeSet<>();
  private @Nullable Catalog current;

  Workspace(Environment environment) {
    original = environment;
    flushed = environment.catalog();
    current = flushed;
    schemas = new LinkedHashSet<>(flushed.schemas());
    flushed.entries().forEach(this::link);
  }

  Catalog catalog() {
    if (current == null) {
      current = pendingChange().applyTo(flushed, flushed.version());
    }
    return current;
  }

  Environment environment() {
    return original.withCatalog(catalog());
  }

  /// For what does not look at the statement's own changes. Unlike [#environment], it is free.
  Environment original() {
    return original;
  }

  long newId() {
    return original.newIds().getAsLong();
  }

  @Nullable CatalogEntry entry(long id) {
    return entries.get(id);
  }

  boolean hasSchema(String schema) {
    return schemas.contains(schema);
  }

  <T extends CatalogEntry> List<T> all(Class<T> kind) {
    return entries.values().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /// The relation that has this name, or the table that has an index of this name.
  @Nullable Relation holder(QualifiedName name) {
    Long id = names.get(name);
    return id == null ? null : (Relation) entries.get(id);
  }

  Table table(long id) {
    return (Table) requireNonNull(entries.get(id));
  }

  /// The table as it is now.
  Table latest(Table table) {
    return table(table.id());
  }

  @Nullable Table parentOf(Table table) {
    return table.parent() == null ? null : table(table.parent().tableId());
  }

  List<Table> partitions(Table table) {
    return partitionIds.get(table.id()).stream().map(this::table).toList();
  }

  /// A table and all that are below it, each before its partitions.
  List<Table> tree(Table table) {
    return ImmutableList.copyOf(Traverser.forTree(this::partitions).breadthFirst(latest(table)));
  }

  List<Table> leaves(Table table) {
    return tree(table).stream().filter(each -> each.partitioning() == null).toList();
  }

  /// A table and all that are above it, from the table up.
  List<Table> lineage(Table table) {
    return Stream.iterate(table, Objects::nonNull, this::parentOf).toList();
  }

  void put(CatalogEntry entry) {
    drop(entry);
    link(entry);
  }

  void editTree(Table table, UnaryOperator<Table> edit) {
    tree(table).forEach(each -> put(edit.apply(each)));
  }

  void drop(CatalogEntry entry) {
    if (entries.remove(entry.id()) instanceof Relation dropped) {
      namesOf(dropped).forEach(name -> names.remove(name, dropped.id()));
      if (dropped instanceof Table table && table.parent() != null) {
        partitionIds.remove(table.parent().tableId(), table.id());
      }
    }
    touched.add(entry.id());
    current = null;
  }

  private void link(CatalogEntry entry) {
    entries.put(entry.id(), entry);
    if (entry instanceof Relation relation) {
      namesOf(relation).forEach(name -> names.put(name, relation.id()));
    }
    if (entry instanceof Table table && table.parent() != null) {
      partitionIds.put(table.parent().tableId(), table.id());
    }
  }

  static List<QualifiedName> namesOf(Relation relation) {
    var all = new ArrayList<>(List.of(relation.name()));
    if (relation instanceof Table table) {
      table.allIndexes().forEach(index -> all.add(table.name().sibling(index.name())));
    }
    return all;
  }

  void putSchema(String schema) {
    schemas.add(schema);
    current = null;
  }

  void dropSchema(String schema) {
    schemas.remove(schema);
    current = null;
  }

  /// Keeps writers away from a table and its partitions. Readers go on with their snapshots.
  void lock(Table table) {
    lock(table, LockMode.EXCLUSIVE);
  }

  /// Keeps other statements from changing which partitions a table has, since what a default
  /// partition may hold depends on all its siblings. Writers go on.
  void lockPartitionSet(Table parent) {
    lock(parent, LockMode.SHARE_UPDATE_EXCLUSIVE);
  }

  private void lock(Table table, LockMode mode) {
    if (original.catalog().relation(table.id()) != null) {
      locked.computeIfAbsent(mode, _ -> new TreeSet<>()).add(table.id());
    }
  }

  /// Adds a step that sees all changes so far.
  void run(DdlStep step) {
    flush();
    steps.add(step);
  }

  QueryPlan plan(RelNode statement) {
    return Optimizer.plan(statement, environment()).plan();
  }

  Command.Define finish() {
    Comments.tidy(this);
    flush();
    var all = new ArrayList<DdlStep>();
    locked.forEach((mode, ids) -> all.add(new DdlStep.Lock(List.copyOf(ids), mode)));
    all.addAll(steps);
    return new Command.Define(List.copyOf(all));
  }

  private void flush() {
    CatalogChange change = pendingChange();
    if (!change.equals(CatalogChange.NONE)) {
      steps.add(new DdlStep.Change(change));
      flushed = catalog();
    }
    touched.clear();
  }

  private CatalogChange pendingChange() {
    var put = new ArrayList<CatalogEntry>();
    var dropped = new ArrayList<CatalogEntry>();
    for (long id : touched) {
      CatalogEntry before = flushed.entry(id);
      CatalogEntry after = entries.get(id);
      if (after == null && before != null) {
        dropped.add(before);
      } else if (after != null && !after.equals(before)) {
        put.add(after);
      }
    }
    Set<String> earlier = new LinkedHashSet<>(flushed.schemas());
    return new CatalogChange(
        new CatalogChange.Entries(List.copyOf(Sets.difference(schemas, earlier)), put, List.of()),
        new CatalogChange.Entries(
            List.copyOf(Sets.difference(earlier, schemas)), dropped, List.of()));
  }
}
