package skein.engine.function;

import com.google.common.primitives.Primitives;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/// The public static methods that compute a function. Kernels call them, and convert each value to
/// the Java type that the method declares:
///
/// | SQL | Java |
/// |---|---|
/// | boolean | `boolean` |
/// | integers, date, time, timestamps | `long` |
/// | real, double precision | `double` |
/// | numeric | `Int128` (unscaled) or `BigDecimal` |
/// | interval | `Interval` |
/// | text, bytea, uuid, json, jsonb, arrays | `Bytes`, or `String` for text |
/// | any, anyelement | `Datum`, as the value is held |
///
/// A first parameter of type [CallSite] or [CallState] is supplied by the kernel, and a last one
/// that is an array of objects takes the remaining arguments. A `BigDecimal` result is rounded to
/// the result type's scale and checked against its precision. A method returns NULL as null from a
/// `@Nullable` result, which may be a boxed primitive.
///
/// @param narrow the same function with `long` for each numeric; it throws `ArithmeticException` to
///   hand the row over to `general`
/// @param acceptsNulls whether the method is called with NULL arguments (its parameters are then
///   objects); otherwise a NULL argument gives NULL
/// @param isVolatile whether equal arguments can give different results within a statement
/// @param linked for a user's method, which no kernel can name: `general` in the types above
public record Implementation(
    Method general,
    @Nullable Method narrow,
    boolean acceptsNulls,
    boolean isVolatile,
    @Nullable MethodHandle linked) {

  /// Whether one of the methods can give NULL for arguments that are not.
  public boolean canReturnNull(Method method) {
    return linked != null
        ? !method.getReturnType().isPrimitive()
        : method.getAnnotatedReturnType().isAnnotationPresent(Nullable.class)
            || Primitives.isWrapperType(method.getReturnType());
  }

  public boolean canReturnNull() {
    return canReturnNull(general);
  }
}
