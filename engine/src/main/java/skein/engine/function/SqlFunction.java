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
  /// ```
  ///
  /// A type is the name of a [skein.core.type.TypeKind] in lower case, or `any`.
  String[] value();

  /// One line for the reference in `docs/functions.md`, which leaves out a function without one.
  String doc() default "";

  TypeRule rule() default TypeRule.DECLARED;

  Volatility volatility() default Volatility.IMMUTABLE;

  Failure fails() default Failure.SOMETIMES;

  /// See [Implementation#acceptsNulls].
  boolean acceptsNulls() default false;
}
