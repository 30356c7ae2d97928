package skein.sql.define;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.syntax.Name;

/// The rules that the names and columns of new tables and views share.
final class NewRelations {
  /// As in PostgreSQL.
  private static final int MAX_COLUMNS = 1600;

  private NewRelations() {}

  /// Where a relation of this name is made.
  static QualifiedName name(Name name, Environment environment) {
    var relations = new Relations(environment);
    String schema =
        name.isQualified() ? relations.schemasFor(name).getFirst() : relations.currentSchema();
    if (schema == null) {
      throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "no schema has been selected to create in")
          .at(name.at());
    }
    if (Relations.isSystemSchema(schema)) {
      throw SqlError.of(
              SqlState.INSUFFICIENT_PRIVILEGE, "cannot create in the system schema \"%s\"", schema)
          .at(name.at());
    }
    if (!environment.catalog().schemas().contains(schema)) {
      throw Schemas.missing(Name.of(schema, name.at()), environment.catalog());
    }
    return new QualifiedName(schema, name.last());
  }

  static SqlError duplicate(Name name) {
    return SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists", name.last())
        .at(name.at());
  }

  /// The columns that hold a query's result.
  ///
  /// @param aliases new names for the first ones
  static List<Column> columns(List<Field> fields, List<Name> aliases, Position at) {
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
    check(columns, at);
    return List.copyOf(columns);
  }

  static void check(List<Column> columns, Position at) {
    if (columns.isEmpty()) {
      throw SqlError.unsupported("a relation without columns").at(at);
    }
    if (columns.size() > MAX_COLUMNS) {
      throw SqlError.of(
              SqlState.TOO_MANY_COLUMNS, "tables can have at most %d columns", MAX_COLUMNS)
          .at(at);
    }
    var names = new HashSet<String>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw SqlError.of(
                SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", column.name())
            .at(at);
      }
    }
  }
}
