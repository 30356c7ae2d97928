package skein.engine.jar;

import com.google.common.math.LongMath;
import com.google.common.primitives.Primitives;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.time.Dates;
import skein.engine.time.Timestamps;

/// A Java type that a user's method may declare for a SQL type, and the way between it and a type
/// that kernels know.
///
/// @param declared a primitive also stands for its wrapper
/// @param toUser null if a cast does it
record JavaType(
    Class<?> declared,
    Class<?> inKernel,
    @Nullable Function<Datum, Object> toUser,
    @Nullable Function<Object, Datum> toKernel) {

  private static final MethodHandle CONVERT = convertHandle();

  /// None for a SQL type that methods cannot take.
  static List<JavaType> of(TypeKind kind) {
    return switch (kind) {
      case BOOLEAN -> List.of(cast(boolean.class, boolean.class));
      case SMALLINT -> List.of(cast(short.class, long.class));
      case INTEGER -> List.of(cast(int.class, long.class));
      case BIGINT -> List.of(cast(long.class, long.class));
      case REAL -> List.of(cast(float.class, double.class));
      case DOUBLE -> List.of(cast(double.class, double.class));
      case NUMERIC -> List.of(cast(BigDecimal.class, BigDecimal.class));
      case TEXT, VARCHAR -> List.of(converted(String.class, Datum::toString, JavaType::text));
      case BYTEA ->
          List.of(
              converted(
                  byte[].class,
                  value -> ((Bytes) value).toArray(),
                  data -> Bytes.of(data.clone())));
      case UUID -> List.of(converted(UUID.class, JavaType::uuid, JavaType::bytes));
      case DATE ->
          List.of(
              converted(
                  LocalDate.class,
                  value -> LocalDate.ofEpochDay(value.asLong()),
                  date -> Datum.of(Dates.checked(date.toEpochDay()))));
      case TIME ->
          List.of(
              converted(
                  LocalTime.class,
                  value -> LocalTime.MIDNIGHT.plus(value.asLong(), ChronoUnit.MICROS),
                  time -> Datum.of(time.getLong(ChronoField.MICRO_OF_DAY))));
      case TIMESTAMP ->
          List.of(
              converted(
                  LocalDateTime.class,
                  value -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC),
                  time -> micros(time.toInstant(ZoneOffset.UTC))));
      case TIMESTAMPTZ ->
          List.of(
              converted(Instant.class, JavaType::instant, JavaType::micros),
              converted(
                  OffsetDateTime.class,
                  value -> instant(value).atOffset(ZoneOffset.UTC),
                  time -> micros(time.toInstant())));
      default -> List.of();
    };
  }

  boolean covers(Class<?> type) {
    return Primitives.unwrap(type) == declared;
  }

  /// From the kernel's type to `type`.
  MethodHandle argument(Class<?> type) {
    return toUser != null
        ? CONVERT.bindTo(toUser).asType(MethodType.methodType(type, inKernel))
        : casting(type.isPrimitive() ? inKernel : Primitives.wrap(inKernel), type);
  }

  /// From `type` to the kernel's.
  MethodHandle result(Class<?> type) {
    return toKernel != null
        ? CONVERT.bindTo(toKernel).asType(MethodType.methodType(inKernel, type))
        : casting(type, type.isPrimitive() ? inKernel : Primitives.wrap(inKernel));
  }

  /// Between two primitives, or between two wrappers, whose null stays null.
  private static MethodHandle casting(Class<?> from, Class<?> to) {
    if (from == to) {
      return MethodHandles.identity(to);
    }
    MethodHandle cast =
        MethodHandles.explicitCastArguments(
                MethodHandles.identity(Primitives.unwrap(to)),
                MethodType.methodType(Primitives.unwrap(to), Primitives.unwrap(from)))
            .asType(MethodType.methodType(to, from));
    if (from.isPrimitive()) {
      return cast;
    }
    MethodHandle isNull =
        Handles.ofStatic(
                MethodHandles.lookup(), Objects.class, "isNull", boolean.class, Object.class)
            .asType(MethodType.methodType(boolean.class, from));
    return MethodHandles.guardWithTest(isNull, MethodHandles.empty(cast.type()), cast);
  }

  private static JavaType cast(Class<?> declared, Class<?> inKernel) {
    return new JavaType(declared, inKernel, null, null);
  }

  private static <T> JavaType converted(
      Class<T> declared, Function<Datum, T> toUser, Function<T, Datum> toKernel) {
    return new JavaType(
        declared, Datum.class, toUser::apply, value -> toKernel.apply(declared.cast(value)));
  }

  private static MethodHandle convertHandle() {
    return Handles.ofStatic(
        MethodHandles.lookup(),
        JavaType.class,
        "convert",
        Object.class,
        Function.class,
        Object.class);
  }

  static @Nullable Object convert(Function<Object, Object> conversion, @Nullable Object value) {
    return value == null ? null : conversion.apply(value);
  }

  private static Datum text(String text) {
    if (text.indexOf('\0') >= 0) {
      throw SqlError.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "text cannot hold a zero byte");
    }
    return Bytes.of(text);
  }

  private static UUID uuid(Datum value) {
    var halves = ByteBuffer.wrap(((Bytes) value).toArray());
    return new UUID(halves.getLong(), halves.getLong());
  }

  private static Datum bytes(UUID uuid) {
    return Bytes.of(
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(uuid.getMostSignificantBits())
            .putLong(uuid.getLeastSignificantBits())
            .array());
  }

  private static Instant instant(Datum micros) {
    return Instant.EPOCH.plus(micros.asLong(), ChronoUnit.MICROS);
  }

  private static Datum micros(Instant instant) {
    long whole = LongMath.saturatedMultiply(instant.getEpochSecond(), Timestamps.MICROS_PER_SECOND);
    return Datum.of(Timestamps.plus(whole, instant.getLong(ChronoField.MICRO_OF_SECOND)));
  }
}
