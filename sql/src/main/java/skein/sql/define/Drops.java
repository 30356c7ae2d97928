package skein.sql.define;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import skein.core.catalog.Catalog;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.command.CatalogChange;
import skein.sql.command.Environment;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;

/// DROP of schemas, tables, views and tablespaces.
public final class Drops {
  private final Definition.Drop drop;
  private final Environment environment;
  private final Catalog catalog;

  private Drops(Definition.Drop drop, Environment environment) {
    this.drop = drop;
    this.environment = environment;
    this.catalog = environment.catalog();
  }

  public static CatalogChange of(Definition.Drop drop, Environment environment) {
    var drops = new Drops(drop, environment);
    return CatalogChange.dropping(
        switch (drop.kind()) {
          case SCHEMA -> drops.schemas();
          case TABLE -> drops.relations(Table.class, "table");
          case VIEW -> drops.relations(View.class, "view");
          case TABLESPACE -> drops.tablespaces();
        });
  }

  /// The relations, their partitions, and the views that read any of those, by id.
  static Map<Long, Relation> withDependents(List<Relation> relations, Catalog catalog) {
    ListMultimap<Long, View> readers = ArrayListMultimap.create();
    for (View view : Iterables.filter(catalog.relations(), View.class)) {
      view.dependencies().forEach(id -> readers.put(id, view));
    }
    var reached = new LinkedHashMap<Long, Relation>();
    var pending = new ArrayDeque<>(relations);
    while (!pending.isEmpty()) {
      Relation relation = pending.remove();
      if (reached.putIfAbsent(relation.id(), relation) == null) {
        pending.addAll(readers.get(relation.id()));
        if (relation instanceof Table table) {
          pending.addAll(catalog.partitions(table));
        }
      }
    }
    return reached;
  }

  private CatalogChange.Entries relations(Class<? extends Relation> kind, String noun) {
    var lookup = new Relations(environment);
    var named = new ArrayList<Relation>();
    for (Name name : drop.names()) {
      Relation relation = lookup.find(name);
      if (relation == null) {
        if (!drop.ifExists()) {
          throw lookup.missing(noun, name);
        }
      } else if (kind.isInstance(relation)) {
        named.add(relation);
      } else {
        throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a %s", name, noun)
            .at(name.at());
      }
    }
    List<Relation> all = List.copyOf(withDependents(named, catalog).values());
    requireCascade(
        all.stream().filter(each -> each instanceof View && !named.contains(each)).toList());
    return new CatalogChange.Entries(List.of(), all, List.of());
  }

  private CatalogChange.Entries schemas() {
    var schemas = new LinkedHashSet<String>();
    for (Name name : drop.names()) {
      if (Relations.isSystemSchema(name.toString())) {
        throw SqlError.of(
                SqlState.INSUFFICIENT_PRIVILEGE, "cannot drop the system schema \"%s\"", name)
            .at(name.at());
      }
      if (catalog.schemas().contains(name.toString())) {
        schemas.add(name.toString());
      } else if (!drop.ifExists()) {
        throw Schemas.missing(name, catalog);
      }
    }
    List<Relation> contents =
        catalog.relations().stream()
            .filter(each -> schemas.contains(each.name().schema()))
            .toList();
    requireCascade(contents);
    return new CatalogChange.Entries(
        List.copyOf(schemas), List.copyOf(withDependents(contents, catalog).values()), List.of());
  }

  private void requireCascade(List<Relation> dependents) {
    if (!dependents.isEmpty() && !drop.cascade()) {
      Relation first = dependents.getFirst();
      throw SqlError.of(
              SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
              "cannot drop %s because %s %s depends on it",
              drop.names().stream().map(Name::toString).collect(Collectors.joining(", ")),
              first instanceof View ? "view" : "table",
              first.name())
          .hint("Use DROP ... CASCADE to drop the dependent objects too.");
    }
  }

  private CatalogChange.Entries tablespaces() {
    if (drop.cascade() || drop.names().size() > 1) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "DROP TABLESPACE takes one name and no CASCADE");
    }
    Name name = drop.names().getFirst();
    boolean isLocal = name.toString().equals(Tablespace.LOCAL);
    if (drop.ifExists() && !isLocal && catalog.tablespace(name.toString()) == null) {
      return CatalogChange.Entries.NONE;
    }
    Tablespace tablespace = Tablespaces.resolve(name, catalog);
    if (tablespace == null) {
      throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "cannot drop the tablespace %s", name)
          .at(name.at());
    }
    for (Table table : Iterables.filter(catalog.relations(), Table.class)) {
      if (tablespace.name().equals(table.tablespace())) {
        throw SqlError.of(
                SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "tablespace \"%s\" is not empty", name)
            .hint("Drop %s, or move it with ALTER TABLE ... SET TABLESPACE.", table.name());
      }
    }
    return CatalogChange.Entries.of(tablespace);
  }
}
