package skein.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Declares functions or operators on the static method that computes them. [Implementation] says
/// which Java types the method takes.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
  /// The signatures, each written like a call with types for arguments:
  ///
  /// ```
  /// lpad(text, integer, text) -> text
  /// concat(any...) -> text
  /// date + integer -> date
  /// - interval -> interval
  /// array_append(anyarray, anyelement) -> anyarray
  /// jsonb_each(jsonb) -> setof key text, value jsonb
  /// ```
  ///
  /// A type is the name of a [skein.core.type.TypeKind] in lower case, with `[]` for an array, or
  /// `any`. A signature with `anyarray` or `anyelement` stands for one overload for each kind of
  /// element. A set-returning function returns a [skein.core.value.PackedList] of its values, row
  /// after row.
  String[] value();

  /// One line for the reference in `docs/functions.md`, which leaves out a function without one.
  String doc() default "";

  TypeRule rule() default TypeRule.DECLARED;

  Volatility volatility() default Volatility.IMMUTABLE;

  Failure fails() default Failure.SOMETIMES;

  /// See [Implementation#acceptsNulls].
  boolean acceptsNulls() default false;
}
