package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.PinnedCalls;
import skein.sql.bind.Relations;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;

/// DROP, and what else must go with the things that are dropped.
final class Drops {
  private final Workspace workspace;
  private final String subject;
  private final boolean cascades;

  /// @param subject names what is dropped in errors
  Drops(Workspace workspace, String subject, boolean cascades) {
    this.workspace = workspace;
    this.subject = subject;
    this.cascades = cascades;
  }

  static void apply(Workspace workspace, Definition.Drop drop) {
    var drops = new Drops(workspace, Joiner.on(", ").join(drop.names()), drop.cascade());
    switch (drop.kind()) {
      case SCHEMA -> drops.schemas(drop);
      case TABLESPACE -> Tablespaces.drop(workspace, drop);
      case TABLE, VIEW, MATERIALIZED_VIEW, SEQUENCE ->
          drops.members(drops.find(drop).stream().map(Lookup.Found::relation).toList());
      case INDEX -> {
        for (Lookup.Found found : drops.find(drop)) {
          Indexes.drop(
              workspace, workspace.table(found.relation().id()), requireNonNull(found.index()));
        }
      }
    }
  }

  private Set<Lookup.Found> find(Definition.Drop drop) {
    var all = new LinkedHashSet<Lookup.Found>();
    for (Name name : drop.names()) {
      Lookup.Found found = Lookup.find(workspace, name);
      if (found != null) {
        found.require(drop.kind(), name);
        all.add(found);
      } else if (!drop.ifExists()) {
        throw drop.kind() == Definition.Kind.INDEX
            ? SqlError.of(SqlState.UNDEFINED_OBJECT, "index \"%s\" does not exist", name)
                .at(name.at())
            : new Relations(workspace.original()).missing(drop.kind().toString(), name);
      }
    }
    return all;
  }

  private void schemas(Definition.Drop drop) {
    Catalog catalog = workspace.catalog();
    var schemas = new HashSet<String>();
    for (Name name : drop.names()) {
      String schema = name.toString();
      if (!drop.ifExists()
          || catalog.schemas().contains(schema)
          || Relations.isSystemSchema(schema)) {
        Schemas.requireUsable(name, catalog);
        schemas.add(schema);
      }
    }
    dependents(
        workspace.all(SchemaMember.class).stream()
            .filter(each -> schemas.contains(each.name().schema()))
            .toList());
    schemas.forEach(workspace::dropSchema);
  }

  /// Drops what only CASCADE reaches.
  void dependents(List<? extends SchemaMember> dependents) {
    dependents.forEach(this::requireCascade);
    members(dependents);
  }

  void members(List<? extends SchemaMember> named) {
    Map<Long, SchemaMember> all = withDependents(workspace, named);
    Set<Long> namedIds = named.stream().map(SchemaMember::id).collect(Collectors.toSet());
    var sequences = new HashSet<QualifiedName>();
    var routineIds = new HashSet<Long>();
    for (SchemaMember member : all.values()) {
      if (!namedIds.contains(member.id()) && !member.references().ids().isEmpty()) {
        requireCascade(member);
      }
      switch (member) {
        case Table table -> {
          if (table.parent() == null || !all.containsKey(table.parent().tableId())) {
            workspace.lock(table);
          }
        }
        case View _ -> {}
        case Routine routine -> routineIds.add(routine.id());
        case Sequence sequence -> sequences.add(sequence.name());
      }
    }
    all.values().forEach(workspace::drop);
    if (!sequences.isEmpty()) {
      workspace.all(Table.class).forEach(table -> dropDefaults(table, sequences));
    }
    if (!routineIds.isEmpty()) {
      workspace.all(Table.class).forEach(table -> dropCalls(table, routineIds));
    }
  }

  private void dropCalls(Table table, Set<Long> routineIds) {
    Predicate<@Nullable String> calls =
        sql -> !Collections.disjoint(PinnedCalls.idsIn(sql), routineIds);
    Table rest = Checks.edited(table, check -> calls.test(check.sql()) ? null : check);
    for (Column column : table.columns()) {
      if (calls.test(column.defaultSql())) {
        rest = rest.withColumn(column.withDefault(null));
      }
    }
    if (!rest.equals(table)) {
      requireCascade("a default or a constraint of table " + table.name());
      workspace.lock(table);
      workspace.put(rest);
    }
  }

  private void dropDefaults(Table table, Set<QualifiedName> sequences) {
    for (Column column : table.columns()) {
      if (!Collections.disjoint(Defaults.sequencesOf(column), sequences)) {
        String user = "column " + column.name() + " of table " + table.name();
        if (column.identity() != null) {
          throw SqlError.of(
              SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
              "cannot drop %s because %s requires it",
              subject,
              user);
        }
        requireCascade("the default of " + user);
        workspace.lock(table);
        workspace.put(workspace.latest(table).withColumn(column.withDefault(null)));
      }
    }
  }

  private void requireCascade(SchemaMember dependent) {
    requireCascade(
        switch (dependent) {
          case Relation relation -> new Lookup.Found(relation, null).kind() + " " + relation.name();
          case Routine routine -> "function " + routine.signature();
        });
  }

  private void requireCascade(String dependent) {
    if (!cascades) {
      throw SqlError.of(
              SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
              "cannot drop %s because %s depends on it",
              subject,
              dependent)
          .hint("Use DROP ... CASCADE to drop the dependent objects too.");
    }
  }

  /// By id: the members, their partitions and sequences, and all whose SQL names any of those.
  static Map<Long, SchemaMember> withDependents(
      Workspace workspace, List<? extends SchemaMember> members) {
    ListMultimap<Long, SchemaMember> dependents = ArrayListMultimap.create();
    for (SchemaMember member : workspace.all(SchemaMember.class)) {
      member.references().ids().forEach(id -> dependents.put(id, member));
      switch (member) {
        case Table table when table.parent() != null ->
            dependents.put(table.parent().tableId(), table);
        case Sequence sequence when sequence.owner() != null ->
            dependents.put(sequence.owner().tableId(), sequence);
        default -> {}
      }
    }
    var reached = new LinkedHashMap<Long, SchemaMember>();
    var pending = new ArrayDeque<SchemaMember>(members);
    while (!pending.isEmpty()) {
      SchemaMember member = pending.remove();
      if (reached.putIfAbsent(member.id(), member) == null) {
        pending.addAll(dependents.get(member.id()));
      }
    }
    return reached;
  }
}
