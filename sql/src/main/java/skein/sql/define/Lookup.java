package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;

/// Finds what a definition names. Unlike a query, it can name an index.
final class Lookup {
  private Lookup() {}

  /// @param relation for an index, its table
  record Found(Relation relation, @Nullable Index index) {
    Definition.Kind kind() {
      return switch (relation) {
        case Table _ when index != null -> Definition.Kind.INDEX;
        case Table table ->
            table.materialization() == null
                ? Definition.Kind.TABLE
                : Definition.Kind.MATERIALIZED_VIEW;
        case View _ -> Definition.Kind.VIEW;
        case Sequence _ -> Definition.Kind.SEQUENCE;
      };
    }

    void require(Definition.Kind wanted, Name name) {
      if (kind() != wanted) {
        String article = wanted == Definition.Kind.INDEX ? "an" : "a";
        throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not %s %s", name, article, wanted)
            .at(name.at());
      }
    }
  }

  static @Nullable Found find(Workspace workspace, Name name) {
    Catalog catalog = workspace.original().catalog();
    List<String> first = name.isQualified() ? List.of() : List.of(Catalog.TEMPORARY);
    for (String written :
        Iterables.concat(first, new Relations(workspace.original()).schemasFor(name))) {
      String schema = written.equals(Catalog.TEMPORARY) ? catalog.temporarySchema() : written;
      Relation holder = workspace.holder(new QualifiedName(schema, name.last()));
      if (holder != null
          && (!Catalog.isTemporary(schema) || schema.equals(catalog.temporarySchema()))) {
        return new Found(
            holder, holder instanceof Table table ? Indexes.named(table, name.last()) : null);
      }
    }
    return null;
  }

  static Table table(Workspace workspace, Name name) {
    Found found = find(workspace, name);
    if (found == null) {
      return new Relations(workspace.environment()).table(name);
    }
    found.require(Definition.Kind.TABLE, name);
    return (Table) found.relation();
  }

  static Found require(Workspace workspace, Name name) {
    Found found = find(workspace, name);
    if (found == null) {
      throw new Relations(workspace.original()).missing("relation", name);
    }
    return found;
  }

  /// A table or a materialized view.
  static Table stored(Workspace workspace, Name name) {
    Found found = find(workspace, name);
    return found != null && found.kind() == Definition.Kind.MATERIALIZED_VIEW
        ? (Table) found.relation()
        : table(workspace, name);
  }

  static Column column(Relation relation, Name name) {
    return relation
        .columns()
        .get(Relations.columnIndex(relation.columns(), name, relation.name().name()));
  }

  static @Nullable Column findColumn(Relation relation, String name) {
    return relation.columns().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElse(null);
  }

  static List<Integer> columnIds(Table table, List<Name> names) {
    return Relations.columns(table.columns(), names, table.name().name()).stream()
        .map(Column::id)
        .toList();
  }

  /// The id that a column of `from` has in `to`, where it has the same name.
  static int sameColumnId(Table from, int columnId, Table to) {
    return requireNonNull(findColumn(to, from.column(columnId).name())).id();
  }

  static List<Integer> sameColumnIds(Table from, List<Integer> columnIds, Table to) {
    return columnIds.stream().map(id -> sameColumnId(from, id, to)).toList();
  }
}
