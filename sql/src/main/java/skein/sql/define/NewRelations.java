package skein.sql.define;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.syntax.Name;

/// The rules that the names and columns of new relations share.
final class NewRelations {
  /// As in PostgreSQL.
  private static final int MAX_COLUMNS = 1600;

  /// Leaves room for a suffix within the 255 characters that a name may have.
  private static final int MAX_STEM_CHARACTERS = 200;

  private NewRelations() {}

  /// Where a relation of this name is made.
  static QualifiedName name(Name name, boolean isTemporary, Environment environment) {
    var relations = new Relations(environment);
    String schema =
        name.isQualified() ? relations.schemasFor(name).getFirst() : relations.currentSchema();
    if (Catalog.TEMPORARY.equals(schema) || (isTemporary && !name.isQualified())) {
      return new QualifiedName(environment.catalog().temporarySchema(), name.last());
    }
    if (schema == null) {
      throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "no schema has been selected to create in")
          .at(name.at());
    }
    Schemas.requireUsable(Name.of(schema, name.at()), environment.catalog());
    if (isTemporary) {
      throw SqlError.of(
              SqlState.INVALID_TABLE_DEFINITION,
              "cannot create temporary relation in non-temporary schema")
          .at(name.at());
    }
    return new QualifiedName(schema, name.last());
  }

  static boolean isTemporary(SchemaMember member) {
    return Catalog.isTemporary(member.name().schema());
  }

  static boolean namesTemporary(Workspace workspace, References references) {
    return references.ids().stream()
        .anyMatch(id -> workspace.entry(id) instanceof SchemaMember member && isTemporary(member));
  }

  static QualifiedName requireFree(Workspace workspace, QualifiedName name) {
    if (workspace.holder(name) != null) {
      throw SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name.name());
    }
    return name;
  }

  /// Whether a relation is to be made: it is not if IF NOT EXISTS applies.
  static boolean isWanted(Workspace workspace, QualifiedName name, boolean ifNotExists) {
    if (!ifNotExists) {
      requireFree(workspace, name);
    }
    return workspace.holder(name) == null;
  }

  /// PostgreSQL's name for something that the user did not name, such as `orders_id_key`.
  static String derivedName(
      String table, List<String> columns, String suffix, Predicate<String> isTaken) {
    String whole = String.join("_", Iterables.concat(List.of(table), columns));
    int[] stem = whole.codePoints().limit(MAX_STEM_CHARACTERS / 2).toArray();
    String base =
        (whole.length() <= MAX_STEM_CHARACTERS ? whole : new String(stem, 0, stem.length))
            + "_"
            + suffix;
    String name = base;
    for (int attempt = 1; isTaken.test(name); attempt++) {
      name = base + attempt;
    }
    return name;
  }

  /// The columns that hold a query's result.
  ///
  /// @param aliases new names for the first ones
  static List<Column> columns(List<Field> fields, List<Name> aliases) {
    if (aliases.size() > fields.size()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "too many column names were specified")
          .at(aliases.get(fields.size()).at());
    }
    var columns = new ArrayList<Column>();
    for (Field field : fields) {
      int index = columns.size();
      String name = index < aliases.size() ? aliases.get(index).last() : field.name();
      columns.add(new Column(index + 1, name, field.type(), false, null));
    }
    return List.copyOf(columns);
  }

  static void checkColumns(Relation relation) {
    List<Column> columns = relation.columns();
    if (columns.isEmpty()) {
      throw SqlError.unsupported("a relation without columns");
    }
    if (columns.size() > MAX_COLUMNS) {
      throw SqlError.of(
          SqlState.TOO_MANY_COLUMNS, "tables can have at most %d columns", MAX_COLUMNS);
    }
    var names = new HashSet<String>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw SqlError.of(
            SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", column.name());
      }
    }
    if (relation instanceof Table && names.contains(Column.SEGMENT_ID.name())) {
      throw SqlError.of(
          SqlState.DUPLICATE_COLUMN,
          "column name \"%s\" conflicts with a system column name",
          Column.SEGMENT_ID.name());
    }
  }
}
