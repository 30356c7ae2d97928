package skein.engine.function;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;

/// Reads the [SqlFunction] and [SqlCast] declarations of a family's class.
final class Declarations {

  private static final Map<TypeKind, String> TYPE_NAMES =
      Maps.toMap(
          List.of(TypeKind.values()),
          kind -> kind.name().toLowerCase(Locale.ROOT).replace("_array", "[]"));

  private final List<Method> methods;
  private final Map<String, Method> narrowForms = new HashMap<>();

  Declarations(Class<?> family) {
    methods =
        Stream.of(family.getDeclaredMethods())
            .sorted(Comparator.comparing(Method::getName))
            .toList();
    for (Method method : methods) {
      Narrow narrow = method.getAnnotation(Narrow.class);
      if (narrow != null) {
        narrowForms.put(narrow.value(), method);
      }
    }
  }

  List<Overload> overloads() {
    var overloads = new ArrayList<Overload>();
    for (Method method : methods) {
      SqlFunction function = method.getAnnotation(SqlFunction.class);
      if (function != null) {
        for (String signature : function.value()) {
          addFunction(method, function, Signature.parse(signature), overloads);
        }
      }
      for (SqlCast cast : method.getAnnotationsByType(SqlCast.class)) {
        addCasts(method, cast, overloads);
      }
    }
    return overloads;
  }

  static String castId(CastContext context, TypeKind source, TypeKind target) {
    return castName(context) + "(" + typeName(source) + "," + typeName(target) + ")";
  }

  static String typeName(@Nullable TypeKind kind) {
    return kind == null ? Signature.ANY : requireNonNull(TYPE_NAMES.get(kind));
  }

  private static String castName(CastContext context) {
    return context.name().toLowerCase(Locale.ROOT) + " cast";
  }

  private void addFunction(
      Method method, SqlFunction declared, Signature signature, List<Overload> overloads) {
    if (signature.isPolymorphic()) {
      TypeKind.SCALARS.forEach(
          element -> overloads.add(function(method, declared, signature, SqlType.of(element))));
    } else {
      overloads.add(function(method, declared, signature, null));
    }
  }

  private Overload function(
      Method method, SqlFunction declared, Signature signature, @Nullable SqlType element) {
    var parameters = new ArrayList<@Nullable TypeKind>();
    var id = new StringJoiner(",", signature.name() + "(", ")");
    for (String name : signature.parameters()) {
      parameters.add(name.equals(Signature.ANY) ? null : Signature.type(name, element).kind());
      id.add(typeName(parameters.getLast()));
    }
    return new Overload(
        id.toString(),
        signature.name(),
        signature.notation(),
        Collections.unmodifiableList(parameters),
        signature.isVariadic(),
        signature.columns().isEmpty()
            ? Signature.type(signature.result(), element).kind()
            : TypeKind.BYTEA,
        declared.rule(),
        declared.volatility(),
        declared.fails(),
        declared.doc(),
        implementation(method, declared.acceptsNulls(), declared.volatility()),
        signature);
  }

  private void addCasts(Method method, SqlCast declared, List<Overload> overloads) {
    Implementation scalar = implementation(method, false, declared.volatility());
    Implementation ofElements = ArrayCasts.implementation(declared.context());
    for (TypeKind source : withArrays(declared.from(), declared.fromArrays())) {
      for (TypeKind target : withArrays(declared.to(), declared.toArrays())) {
        overloads.add(cast(scalar, declared, source, target));
        if (!source.isArray() && !target.isArray()) {
          overloads.add(cast(ofElements, declared, source.array(), target.array()));
        }
      }
    }
  }

  private static Iterable<TypeKind> withArrays(TypeKind[] listed, boolean hasArrays) {
    return Iterables.concat(List.of(listed), hasArrays ? TypeKind.ARRAYS : List.of());
  }

  private static Overload cast(
      Implementation implementation, SqlCast declared, TypeKind source, TypeKind target) {
    return new Overload(
        castId(declared.context(), source, target),
        castName(declared.context()),
        Notation.CAST,
        Collections.<@Nullable TypeKind>singletonList(source),
        false,
        target,
        TypeRule.DECLARED,
        declared.volatility(),
        declared.fails(),
        "",
        implementation,
        null);
  }

  private Implementation implementation(
      Method method, boolean acceptsNulls, Volatility volatility) {
    return new Implementation(
        method,
        narrowForms.get(method.getName()),
        acceptsNulls,
        volatility == Volatility.VOLATILE,
        null);
  }
}
