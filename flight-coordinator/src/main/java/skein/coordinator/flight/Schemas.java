package skein.coordinator.flight;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import skein.coordinator.statement.Listed;
import skein.coordinator.statement.Prepared;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.type.SqlType;
import skein.engine.arrow.ArrowTypes;

/// The Arrow schemas of results, tables and parameters.
final class Schemas {
  /// Tells a driver that a statement returns no rows.
  static final Schema NO_ROWS = new Schema(List.of());

  /// Flight SQL has no place for warnings, so a result's schema carries them, one to a line.
  private static final String WARNINGS = "skein:warnings";

  private Schemas() {}

  static Schema ofResult(Prepared statement) {
    List<String> warnings = statement.description().warnings();
    return new Schema(
        statement.fields().stream()
            .map(field -> ArrowTypes.field(field.name(), field.type(), true))
            .toList(),
        warnings.isEmpty() ? Map.of() : Map.of(WARNINGS, String.join("\n", warnings)));
  }

  /// The schema of all the rows of a relation, as a query returns them.
  static Schema ofResult(Listed relation) {
    return new Schema(
        relation.columns().stream()
            .map(column -> ArrowTypes.field(column.name(), column.type(), true))
            .toList());
  }

  /// The schema from which drivers list a relation's columns.
  static Schema ofColumns(Listed relation) {
    var origin =
        new FlightSqlColumnMetadata.Builder()
            .catalogName(Catalog.DATABASE)
            .schemaName(relation.name().schema())
            .tableName(relation.name().name());
    var fields = new ArrayList<Field>();
    for (Column column : relation.columns()) {
      Field plain = ArrowTypes.field(column.name(), column.type(), !column.notNull());
      var metadata = new LinkedHashMap<>(plain.getMetadata());
      metadata.putAll(origin.isAutoIncrement(isNumbered(column)).build().getMetadataMap());
      metadata.putAll(remarks(relation, column.name()));
      var type = new FieldType(plain.isNullable(), plain.getType(), null, metadata);
      fields.add(new Field(column.name(), type, plain.getChildren()));
    }
    return new Schema(fields, remarks(relation, ""));
  }

  private static Map<String, String> remarks(Listed relation, String subject) {
    String remark = relation.remarks().get(subject);
    return remark == null
        ? Map.of()
        : new FlightSqlColumnMetadata.Builder().remarks(remark).build().getMetadataMap();
  }

  /// Whether a sequence fills the column, as it does serial and identity columns.
  private static boolean isNumbered(Column column) {
    return column.defaultSql() != null && column.defaultSql().startsWith("nextval(");
  }

  static Schema ofParameters(Prepared statement) {
    List<SqlType> types = statement.parameterTypes();
    return new Schema(
        IntStream.range(0, types.size())
            .mapToObj(index -> ArrowTypes.parameterField("$" + (index + 1), types.get(index)))
            .toList());
  }

  static byte[] serialize(Schema schema) {
    var bytes = new ByteArrayOutputStream();
    try {
      MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), schema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
