package skein.engine.function;

import static com.google.common.base.Preconditions.checkArgument;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;

/// Reads the [SqlFunction] and [SqlCast] declarations of a family's class.
final class Declarations {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\((.*?)(\\.\\.\\.)?\\) -> (\\w+)");
  private static final Pattern OPERATION =
      Pattern.compile("(?:(\\w+) )?([^\\w ]+) (\\w+) -> (\\w+)");
  private static final String ANY = "any";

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
          overloads.add(function(method, function, Signature.parse(signature)));
        }
      }
      for (SqlCast cast : method.getAnnotationsByType(SqlCast.class)) {
        for (TypeKind source : cast.from()) {
          for (TypeKind target : cast.to()) {
            overloads.add(cast(method, cast, source, target));
          }
        }
      }
    }
    return overloads;
  }

  static String castId(CastContext context, TypeKind source, TypeKind target) {
    return castName(context) + "(" + typeName(source) + "," + typeName(target) + ")";
  }

  static String typeName(@Nullable TypeKind kind) {
    return kind == null ? ANY : kind.name().toLowerCase(Locale.ROOT);
  }

  private static String castName(CastContext context) {
    return context.name().toLowerCase(Locale.ROOT) + " cast";
  }

  private Overload function(Method method, SqlFunction declared, Signature signature) {
    var parameters = new ArrayList<@Nullable TypeKind>();
    signature.parameters().forEach(name -> parameters.add(name.equals(ANY) ? null : kind(name)));
    return new Overload(
        signature.name() + "(" + String.join(",", signature.parameters()) + ")",
        signature.name(),
        signature.notation(),
        Collections.unmodifiableList(parameters),
        signature.isVariadic(),
        kind(signature.result()),
        declared.rule(),
        declared.volatility(),
        declared.fails(),
        declared.doc(),
        implementation(method, declared.acceptsNulls(), declared.volatility()));
  }

  private Overload cast(Method method, SqlCast declared, TypeKind source, TypeKind target) {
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
        implementation(method, false, declared.volatility()));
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

  private static TypeKind kind(String name) {
    return TypeKind.valueOf(name.toUpperCase(Locale.ROOT));
  }

  private record Signature(
      String name, Notation notation, List<String> parameters, boolean isVariadic, String result) {
    static Signature parse(String text) {
      Matcher call = CALL.matcher(text);
      if (call.matches()) {
        List<String> parameters =
            call.group(2).isEmpty() ? List.of() : List.of(call.group(2).split(", "));
        return new Signature(
            call.group(1), Notation.FUNCTION, parameters, call.group(3) != null, call.group(4));
      }
      Matcher operation = OPERATION.matcher(text);
      checkArgument(operation.matches(), "not a signature: %s", text);
      String left = operation.group(1);
      String right = operation.group(3);
      return new Signature(
          operation.group(2),
          left == null ? Notation.PREFIX : Notation.INFIX,
          left == null ? List.of(right) : List.of(left, right),
          false,
          operation.group(4));
    }
  }
}
