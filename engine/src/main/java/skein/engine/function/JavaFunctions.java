package skein.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;
import skein.core.json.Json;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.jar.Jar;
import skein.engine.jar.JavaMethod;
import skein.engine.jar.LoadedJars;

/// Users' functions in Java. The id by which a plan calls one is its whole definition, so a segment
/// needs no catalog, and a replaced function never meets a kernel of the old one.
public final class JavaFunctions {
  static final String ID_PREFIX = "java:";

  private static final int MAX_CACHED = 1024;
  private static final LoadingCache<String, Overload> BY_ID =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).build(JavaFunctions::load);

  record Definition(
      String name,
      Routine.Java body,
      List<TypeKind> parameters,
      TypeKind result,
      boolean isStrict,
      Volatility volatility) {

    static Definition of(Routine routine) {
      return new Definition(
          routine.name().toString(),
          (Routine.Java) routine.body(),
          routine.parameterTypes().stream().map(SqlType::kind).toList(),
          ((Routine.Value) routine.result()).type().kind(),
          routine.isStrict(),
          Volatility.valueOf(routine.stability().name()));
    }

    JavaMethod findIn(Jar jar) {
      return JavaMethod.find(jar, body, name, parameters, result);
    }
  }

  private JavaFunctions() {}

  public static Overload overload(Routine routine) {
    return overload(ID_PREFIX + new String(Json.write(Definition.of(routine)), UTF_8));
  }

  static Overload overload(String id) {
    return BY_ID.get(id);
  }

  /// Fails unless a jar has the method of a function that is about to be defined.
  public static void check(Routine routine, Jar jar) {
    var _ = Definition.of(routine).findIn(jar);
  }

  /// Links a kernel's `invokedynamic`. The target is constant, so the JIT inlines the user's
  /// method.
  public static ConstantCallSite link(
      MethodHandles.Lookup kernel, String name, MethodType type, String id) {
    return new ConstantCallSite(
        requireNonNull(overload(id).implementation().linked()).asType(type));
  }

  private static Overload load(String id) {
    var function = Json.read(id.substring(ID_PREFIX.length()).getBytes(UTF_8), Definition.class);
    JavaMethod found = function.findIn(LoadedJars.get(function.body().jar()));
    return new Overload(
        id,
        function.name(),
        Notation.FUNCTION,
        Collections.<@Nullable TypeKind>unmodifiableList(function.parameters()),
        false,
        function.result(),
        TypeRule.DECLARED,
        function.volatility(),
        Failure.SOMETIMES,
        "",
        new Implementation(
            found.method(),
            null,
            !function.isStrict(),
            function.volatility() == Volatility.VOLATILE,
            found.handle()),
        null);
  }
}
