package skein.federation.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.uuidType;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.Types.optional;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import skein.core.catalog.Column;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Interval;
import skein.engine.json.JsonPrinter;
import skein.engine.json.JsonbParser;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// How SQL's types are written. Each field is optional and has its column's id.
///
/// An interval is a group of three leaves, because Parquet's own interval has neither a sign nor
/// microseconds. An array is a standard list, and jsonb is JSON text. Every other type is one leaf.
final class ParquetTypes {
  /// The length of a uuid, and of a numeric of more than 18 digits.
  static final int FIXED_BYTES = 16;

  private ParquetTypes() {}

  static MessageType schema(List<Column> columns) {
    return new MessageType("skein", columns.stream().map(ParquetTypes::field).toList());
  }

  private static Type field(Column column) {
    Types.Builder<?, ? extends Type> field = field(column.type());
    field.id(column.id());
    return field.named(column.name());
  }

  private static Types.Builder<?, ? extends Type> field(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> optional(BOOLEAN);
      case SMALLINT -> optional(INT32).as(intType(16, true));
      case INTEGER -> optional(INT32).as(intType(32, true));
      case BIGINT -> optional(INT64).as(intType(64, true));
      case REAL -> optional(FLOAT);
      case DOUBLE -> optional(DOUBLE);
      case NUMERIC -> decimal(type);
      case CHAR, VARCHAR, TEXT -> optional(BINARY).as(stringType());
      case BYTEA -> optional(BINARY);
      case JSON, JSONB -> optional(BINARY).as(LogicalTypeAnnotation.jsonType());
      case DATE -> optional(INT32).as(dateType());
      case TIME -> optional(INT64).as(timeType(false, MICROS));
      case TIMESTAMP -> optional(INT64).as(timestampType(false, MICROS));
      case TIMESTAMPTZ -> optional(INT64).as(timestampType(true, MICROS));
      case UUID -> optional(FIXED_LEN_BYTE_ARRAY).length(FIXED_BYTES).as(uuidType());
      case INTERVAL ->
          Types.optionalGroup()
              .addField(Types.required(INT32).named("months"))
              .addField(Types.required(INT32).named("days"))
              .addField(Types.required(INT64).named("micros"));
      default ->
          Types.optionalGroup()
              .as(LogicalTypeAnnotation.listType())
              .addField(
                  Types.repeatedGroup()
                      .addField(field(type.element()).named("element"))
                      .named("list"));
    };
  }

  private static Types.PrimitiveBuilder<PrimitiveType> decimal(SqlType type) {
    int digits =
        type.precision() == SqlType.UNLIMITED
            ? SqlType.MAX_NUMERIC_DIGITS
            : Math.max(type.precision(), type.scale());
    Types.PrimitiveBuilder<PrimitiveType> physical =
        digits > 18
            ? optional(FIXED_LEN_BYTE_ARRAY).length(FIXED_BYTES)
            : optional(digits > 9 ? INT64 : INT32);
    return physical.as(decimalType(type.scale(), digits));
  }

  /// The values of each of the type's leaves.
  static List<Vector> toLeaves(SqlType type, Vector column, int rowCount) {
    if (type.kind() == TypeKind.JSONB) {
      return List.of(map(column, rowCount, JsonPrinter::print));
    }
    if (type.kind() != TypeKind.INTERVAL) {
      return List.of(column);
    }
    var intervals = (FixedVector) column;
    var months = new long[rowCount];
    var days = new long[rowCount];
    for (int row = 0; row < rowCount; row++) {
      Interval interval = Interval.of(intervals.wide(row));
      months[row] = interval.months();
      days[row] = interval.days();
    }
    return Stream.of(months, days, intervals.values())
        .<Vector>map(values -> new FixedVector(values, null, column.nulls()))
        .toList();
  }

  private static Vector map(Vector column, int rowCount, UnaryOperator<Bytes> mapping) {
    var result = new VectorBuilder(SqlType.BYTEA, rowCount);
    for (int row = 0; row < rowCount; row++) {
      result.append(column.isNull(row) ? null : mapping.apply(((BytesVector) column).bytes(row)));
    }
    return result.build();
  }

  static Vector fromLeaves(SqlType type, List<Vector> leaves, int rowCount) {
    if (type.kind() == TypeKind.JSONB) {
      return map(leaves.getFirst(), rowCount, JsonbParser::parse);
    }
    if (type.kind() != TypeKind.INTERVAL) {
      return leaves.getFirst();
    }
    long[] months = ((FixedVector) leaves.get(0)).values();
    long[] days = ((FixedVector) leaves.get(1)).values();
    long[] micros = ((FixedVector) leaves.get(2)).values();
    var highs = new long[rowCount];
    Arrays.setAll(
        highs, row -> new Interval((int) months[row], (int) days[row], 0).toBits().high());
    return new FixedVector(micros, highs, leaves.getFirst().nulls());
  }
}
