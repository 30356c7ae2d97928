package skein.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import skein.core.type.TypeKind;

/// Declares the casts from each of some types to each of others, on the static method that computes
/// them. The method also applies the length, precision or scale of the [CallSite#resultType].
///
/// A pair of types may have a second, [CastContext#EXPLICIT] declaration, for when a written cast
/// acts differently: it cuts text that an assignment would refuse.
///
/// Each cast between two types that are no arrays also gives one between their arrays.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(SqlCast.Several.class)
public @interface SqlCast {
  TypeKind[] from();

  TypeKind[] to();

  /// Whether every array is a source too.
  boolean fromArrays() default false;

  /// Whether every array is a target too.
  boolean toArrays() default false;

  CastContext context();

  Volatility volatility() default Volatility.IMMUTABLE;

  Failure fails() default Failure.SOMETIMES;

  /// Holds repeated declarations.
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface Several {
    SqlCast[] value();
  }
}
