package skein.engine.arrow;

import static skein.core.value.Interval.MICROS_PER_DAY;

import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
import skein.engine.text.Utf8;
import skein.engine.time.Dates;
import skein.engine.time.Timestamps;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Reads a client's column, of any Arrow type that has a SQL type. Its values are checked as if
/// they had been typed, and nanoseconds are rounded to microseconds.
final class ArrowUpload {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private ArrowUpload() {}

  static FieldVector dictionary(Field field, @Nullable DictionaryProvider dictionaries) {
    Dictionary dictionary =
        dictionaries == null ? null : dictionaries.lookup(field.getDictionary().getId());
    if (dictionary == null) {
      throw ArrowBuffers.malformed("its dictionary is missing");
    }
    return dictionary.getVector();
  }

  static Vector read(FieldVector source, int count, @Nullable DictionaryProvider dictionaries) {
    if (source.getField().getDictionary() != null) {
      var indexes = (BaseIntVector) source;
      return gather(
          dictionary(source.getField(), dictionaries),
          count,
          source::isNull,
          indexes::getValueAsLong);
    }
    return switch (source) {
      case RunEndEncodedVector runs ->
          gather(runs.getValuesVector(), count, _ -> false, runs::getPhysicalIndex);
      case ExtensionTypeVector<?> extension ->
          readPlain(
              ArrowTypes.sqlType(source.getField()),
              (FieldVector) extension.getUnderlyingVector(),
              count);
      default -> readPlain(ArrowTypes.sqlType(source.getField()), source, count);
    };
  }

  /// The rows of `values` that each of `count` rows points to.
  private static Vector gather(
      FieldVector values, int count, IntPredicate isNull, IntToLongFunction index) {
    Vector distinct = read(values, values.getValueCount(), null);
    var result = new VectorBuilder(ArrowTypes.sqlType(values.getField()), count);
    for (int row = 0; row < count; row++) {
      result.append(
          isNull.test(row)
              ? null
              : distinct.get(
                  (int) Objects.checkIndex(index.applyAsLong(row), values.getValueCount())));
    }
    return result.build();
  }

  private static Vector readPlain(SqlType type, FieldVector source, int count) {
    if (type.kind().isArray()) {
      FieldVector child = source.getChildrenFromFields().getFirst();
      int elementCount = child.getValueCount();
      return ArrowLists.read(type, source, count, read(child, elementCount, null), elementCount);
    }
    if (type.kind().isBytes()) {
      return readBytes(type, source, count);
    }
    return switch (source.getField().getType()) {
      case ArrowType.Bool _ ->
          readRows(type, source, count, row -> Datum.of((boolean) source.getObject(row)));
      case ArrowType.Decimal decimal
          when decimal.getBitWidth() != 128 || decimal.getScale() != type.scale() ->
          readRows(
              type, source, count, row -> Decimals.of((BigDecimal) source.getObject(row), type));
      default ->
          convert(
              type, source, ArrowBuffers.readFixed((BaseFixedWidthVector) source, count), count);
    };
  }

  private static Vector readBytes(SqlType type, FieldVector source, int count) {
    var bytes =
        (BytesVector)
            switch (source) {
              case BaseVariableWidthVector plain -> ArrowBuffers.readBytes(plain, count);
              case VariableWidthFieldVector other ->
                  readRows(type, source, count, row -> Bytes.of(other.get(row)));
              default ->
                  readRows(
                      type,
                      source,
                      count,
                      row -> Bytes.of(((FixedSizeBinaryVector) source).get(row)));
            };
    int[] offsets = bytes.pool().offsets();
    for (int row = 0; type.kind().isText() && row < count; row++) {
      if (!bytes.isNull(row)) {
        Utf8.check(bytes.pool().data(), offsets[row], offsets[row + 1]);
      }
    }
    return bytes;
  }

  private static Vector convert(SqlType type, FieldVector source, FixedVector bits, int count) {
    long[] values = bits.values();
    return switch (source.getField().getType()) {
      case ArrowType.Int integer when integer.getIsSigned() -> bits;
      case ArrowType.Int integer when integer.getBitWidth() == Long.SIZE ->
          readRows(type, source, count, row -> new Int128(0, values[row]));
      case ArrowType.Int integer ->
          replaceAll(bits, value -> value & ((1L << integer.getBitWidth()) - 1));
      case ArrowType.FloatingPoint number ->
          switch (number.getPrecision()) {
            case HALF ->
                replaceAll(
                    bits, value -> Double.doubleToRawLongBits(Float.float16ToFloat((short) value)));
            case SINGLE ->
                replaceAll(
                    bits, value -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) value)));
            case DOUBLE -> bits;
          };
      case ArrowType.Decimal _ -> {
        for (int row = 0; row < count; row++) {
          Decimals.checkPrecision(bits.wide(row), type);
        }
        yield bits;
      }
      case ArrowType.Date date ->
          replaceAll(
              bits,
              value ->
                  Dates.checked(
                      date.getUnit() == DateUnit.DAY
                          ? value
                          : Math.floorDiv(value, MILLIS_PER_DAY)));
      case ArrowType.Time time ->
          replaceAll(bits, value -> checkedTime(micros(value, time.getUnit())));
      case ArrowType.Timestamp timestamp ->
          replaceAll(bits, value -> Timestamps.checked(micros(value, timestamp.getUnit())));
      case ArrowType.Duration duration ->
          readRows(
              type,
              source,
              count,
              row -> new Interval(0, 0, micros(values[row], duration.getUnit())).toBits());
      case ArrowType.Interval interval ->
          readRows(
              type, source, count, row -> interval(interval.getUnit(), bits.wide(row)).toBits());
      default -> throw new IllegalArgumentException("no conversion from " + source.getField());
    };
  }

  private static Interval interval(IntervalUnit unit, Int128 bits) {
    int first = (int) bits.low();
    int second = (int) (bits.low() >> 32);
    return switch (unit) {
      case YEAR_MONTH -> new Interval(first, 0, 0);
      case DAY_TIME -> new Interval(0, first, micros(second, TimeUnit.MILLISECOND));
      case MONTH_DAY_NANO -> new Interval(first, second, micros(bits.high(), TimeUnit.NANOSECOND));
    };
  }

  private static long micros(long amount, TimeUnit unit) {
    try {
      return switch (unit) {
        case SECOND -> Math.multiplyExact(amount, 1_000_000);
        case MILLISECOND -> Math.multiplyExact(amount, 1000);
        case MICROSECOND -> amount;
        case NANOSECOND -> LongMath.divide(amount, 1000, RoundingMode.HALF_EVEN);
      };
    } catch (ArithmeticException e) {
      throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "date/time value out of range")
          .causedBy(e);
    }
  }

  private static long checkedTime(long micros) {
    if (micros < 0 || micros > MICROS_PER_DAY) {
      throw SqlError.of(SqlState.DATETIME_FIELD_OVERFLOW, "time out of range");
    }
    return micros;
  }

  private static FixedVector replaceAll(FixedVector vector, LongUnaryOperator conversion) {
    long[] values = vector.values();
    Arrays.setAll(values, row -> conversion.applyAsLong(values[row]));
    return vector;
  }

  private static Vector readRows(
      SqlType type, FieldVector source, int count, IntFunction<Datum> value) {
    var result = new VectorBuilder(type, count);
    for (int row = 0; row < count; row++) {
      result.append(source.isNull(row) ? null : value.apply(row));
    }
    return result.build();
  }
}
