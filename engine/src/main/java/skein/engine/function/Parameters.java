package skein.engine.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Names the parameters of a [SqlFunction], so that calls can say `name => value`.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Parameters {
  /// The names, with commas between. One that such a call may leave out is followed by its default,
  /// as in `days = 0` or `origin = NULL`. A shorter signature has the first of them.
  String value();
}
