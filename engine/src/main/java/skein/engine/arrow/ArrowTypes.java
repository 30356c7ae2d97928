package skein.engine.arrow;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.PackedList;
import skein.engine.decimal.Decimals;

/// Which Arrow type stands for which SQL type, in results, in parameters and in uploads.
public final class ArrowTypes {
  private static final String METADATA_PREFIX = "ARROW:FLIGHT:SQL:";
  private static final String ELEMENT_NAME = "item";
  private static final String UUID_EXTENSION = "arrow.uuid";

  /// Every number of this many digits survives a trip through a double.
  private static final int DOUBLE_DIGITS = 15;

  private ArrowTypes() {}

  /// A column of a result. A uuid, json and jsonb are sent as text, which every client can show.
  public static Field field(String name, SqlType type, boolean nullable) {
    var metadata = new LinkedHashMap<String, String>();
    metadata.put(METADATA_PREFIX + "TYPE_NAME", type.kind().sqlName());
    if (type.kind() == TypeKind.NUMERIC) {
      metadata.put(METADATA_PREFIX + "PRECISION", Integer.toString(Decimals.digits(type)));
      metadata.put(METADATA_PREFIX + "SCALE", Integer.toString(type.scale()));
    } else if (type.kind().isText() && type.precision() != SqlType.UNLIMITED) {
      metadata.put(METADATA_PREFIX + "PRECISION", Integer.toString(type.precision()));
    }
    return new Field(
        name,
        new FieldType(nullable, resultType(type), null, metadata),
        type.kind().isArray() ? List.of(field(ELEMENT_NAME, type.element(), true)) : null);
  }

  private static ArrowType resultType(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER -> new ArrowType.Int(32, true);
      case BIGINT -> new ArrowType.Int(64, true);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case NUMERIC -> new ArrowType.Decimal(Decimals.digits(type), type.scale(), 128);
      case CHAR, VARCHAR, TEXT, UUID, JSON, JSONB -> ArrowType.Utf8.INSTANCE;
      case BYTEA -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      default -> ArrowType.List.INSTANCE;
    };
  }

  /// A parameter, in a type that Apache's JDBC driver binds rightly. That driver narrows numbers
  /// silently, stores milliseconds whatever the unit, cannot bind intervals, and takes a decimal
  /// only with exactly the declared scale. So a decimal is asked for only where more digits are
  /// declared than a double has.
  public static Field parameterField(String name, SqlType type) {
    ArrowType bound =
        switch (type.kind()) {
          case SMALLINT, INTEGER -> resultType(SqlType.BIGINT);
          case REAL -> resultType(SqlType.DOUBLE);
          case NUMERIC -> resultType(type.precision() > DOUBLE_DIGITS ? type : SqlType.DOUBLE);
          case TIME -> new ArrowType.Time(TimeUnit.MILLISECOND, 32);
          case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, null);
          case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");
          case INTERVAL -> ArrowType.Utf8.INSTANCE;
          default -> resultType(type);
        };
    return new Field(
        name,
        FieldType.nullable(bound),
        type.kind().isArray() ? List.of(parameterField(ELEMENT_NAME, type.element())) : null);
  }

  /// The type of an uploaded column's values. The field of a vector with a dictionary has the type
  /// of the indexes, and only the dictionary knows that of the values.
  public static SqlType sqlType(Field field, @Nullable DictionaryProvider dictionaries) {
    return sqlType(
        field.getDictionary() == null
            ? field
            : ArrowUpload.dictionary(field, dictionaries).getField());
  }

  /// The type of the values of a field that has no dictionary.
  public static SqlType sqlType(Field field) {
    if (UUID_EXTENSION.equals(
            field.getMetadata().get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME))
        && field.getType() instanceof ArrowType.FixedSizeBinary binary
        && binary.getByteWidth() == 16) {
      return SqlType.UUID;
    }
    return sqlType(field, field.getType());
  }

  private static SqlType sqlType(Field field, ArrowType type) {
    return switch (type) {
      case ArrowType.Bool _ -> SqlType.BOOLEAN;
      case ArrowType.Int integer -> {
        int bits = integer.getBitWidth() + (integer.getIsSigned() ? 0 : 1);
        yield bits <= 16
            ? SqlType.SMALLINT
            : bits <= 32 ? SqlType.INTEGER : bits <= 64 ? SqlType.BIGINT : SqlType.numeric(20, 0);
      }
      case ArrowType.FloatingPoint number ->
          number.getPrecision() == FloatingPointPrecision.DOUBLE ? SqlType.DOUBLE : SqlType.REAL;
      case ArrowType.Decimal decimal
          when decimal.getBitWidth() >= 128 && decimal.getScale() <= SqlType.MAX_NUMERIC_DIGITS -> {
        int scale = Math.max(decimal.getScale(), 0);
        long digits = (long) decimal.getPrecision() - decimal.getScale() + scale;
        yield SqlType.numeric(
            Math.clamp(digits, Math.max(scale, 1), SqlType.MAX_NUMERIC_DIGITS), scale);
      }
      case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _, ArrowType.Null _ ->
          SqlType.TEXT;
      case ArrowType.Binary _,
          ArrowType.LargeBinary _,
          ArrowType.BinaryView _,
          ArrowType.FixedSizeBinary _ ->
          SqlType.BYTEA;
      case ArrowType.Date _ -> SqlType.DATE;
      case ArrowType.Time _ -> SqlType.TIME;
      case ArrowType.Timestamp timestamp ->
          timestamp.getTimezone() == null || timestamp.getTimezone().isEmpty()
              ? SqlType.TIMESTAMP
              : SqlType.TIMESTAMPTZ;
      case ArrowType.Interval _, ArrowType.Duration _ -> SqlType.INTERVAL;
      case ArrowType.List _, ArrowType.LargeList _, ArrowType.FixedSizeList _ -> {
        Field child = field.getChildren().getFirst();
        if (child.getDictionary() != null) {
          throw SqlError.unsupported(
              "a dictionary within the Arrow list \"" + field.getName() + "\"");
        }
        SqlType element = sqlType(child);
        if (element.kind().isArray()) {
          throw PackedList.severalDimensions().context("Arrow column \"%s\"", field.getName());
        }
        yield element.array();
      }
      case ArrowType.RunEndEncoded _ -> sqlType(field.getChildren().get(1));
      case ArrowType.ExtensionType extension ->
          extension.extensionName().equals(UUID_EXTENSION)
              ? SqlType.UUID
              : sqlType(field, extension.storageType());
      default ->
          throw SqlError.unsupported(
              "the Arrow type " + type + " of column \"" + field.getName() + "\"");
    };
  }
}
