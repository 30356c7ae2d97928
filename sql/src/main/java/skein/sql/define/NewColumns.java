package skein.sql.define;

import java.util.List;
import java.util.Map;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.bind.TypeNames;
import skein.sql.syntax.Name;
import skein.sql.syntax.SequenceOptions;
import skein.sql.syntax.TableElement;
import skein.sql.syntax.TableElement.ColumnDefinition;
import skein.sql.syntax.TypeName;

/// Makes the new columns of one table, and the sequences of those that count.
record NewColumns(Workspace workspace, long tableId, QualifiedName tableName) {
  private static final Map<String, SqlType> SERIALS =
      Map.of(
          "smallserial", SqlType.SMALLINT,
          "serial2", SqlType.SMALLINT,
          "serial", SqlType.INTEGER,
          "serial4", SqlType.INTEGER,
          "bigserial", SqlType.BIGINT,
          "serial8", SqlType.BIGINT);

  NewColumns(Workspace workspace, Table table) {
    this(workspace, table.id(), table.name());
  }

  Column define(ColumnDefinition definition, int id) {
    Name name = definition.name();
    TypeName written = definition.type();
    if (written == null) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "column \"%s\" needs a type", name).at(name.at());
    }
    SqlType serial = written.modifiers().isEmpty() ? SERIALS.get(written.name()) : null;
    var column =
        new Column(
            id,
            name.last(),
            serial != null ? serial : TypeNames.resolve(written),
            definition.notNull(),
            null);
    column = Encodings.apply(column, definition.encoding());
    if (serial != null) {
      if (definition.defaultValue() != null || definition.identity() != null) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR, "multiple default values specified for column \"%s\"", name)
            .at(name.at());
      }
      return counting(column, SequenceOptions.NONE);
    }
    if (definition.identity() != null) {
      return withIdentity(column, definition.identity());
    }
    return Defaults.set(workspace, tableName, column, definition.defaultValue());
  }

  Column withIdentity(Column column, TableElement.Identity identity) {
    Sequences.checkIdentityType(column.type());
    Sequences.checkIdentityOptions(identity.options());
    return counting(column, identity.options()).withIdentity(identity.kind());
  }

  /// Gives a column a sequence of its own that is like that of the identity column `model`.
  Column withIdentityOf(Column column, Column model) {
    Sequence theirs = Sequences.ofIdentity(workspace, model);
    Sequence own =
        theirs.restarted(workspace.newId(), theirs.start()).withName(sequenceName(column));
    return drawingFrom(own, column).withIdentity(model.identity());
  }

  private Column counting(Column column, SequenceOptions options) {
    Name given = options.name();
    QualifiedName name =
        given == null
            ? sequenceName(column)
            : NewRelations.requireFree(workspace, tableName.sibling(given.last()));
    if (given != null
        && given.isQualified()
        && !given.qualifier().toString().equals(name.schema())) {
      throw Sequences.notInSchemaOfTable().at(given.at());
    }
    return drawingFrom(Sequences.define(workspace.newId(), name, column.type(), options), column);
  }

  private Column drawingFrom(Sequence sequence, Column column) {
    workspace.put(sequence.withOwner(new Sequence.Owner(tableId, column.id())));
    return column.withNotNull(true).withDefault(Defaults.nextValueOf(sequence));
  }

  private QualifiedName sequenceName(Column column) {
    return tableName.sibling(
        NewRelations.derivedName(
            tableName.name(),
            List.of(column.name()),
            "seq",
            name -> workspace.holder(tableName.sibling(name)) != null));
  }

  /// Applies what the definition of a partition says of a column that it inherits.
  static Table override(Workspace workspace, Table partition, ColumnDefinition definition) {
    Name name = definition.name();
    Column column = Lookup.column(partition, name);
    if (definition.type() != null) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR, "column \"%s\" of a partition cannot be given a type", name)
          .at(name.at());
    }
    if (definition.identity() != null
        || (column.identity() != null && definition.defaultValue() != null)) {
      throw SqlError.unsupported("changing the identity of a partition's column").at(name.at());
    }
    if (definition.defaultValue() != null) {
      column = Defaults.set(workspace, partition.name(), column, definition.defaultValue());
    }
    return partition.withColumn(
        Encodings.apply(
            column.withNotNull(column.notNull() || definition.notNull()), definition.encoding()));
  }
}
