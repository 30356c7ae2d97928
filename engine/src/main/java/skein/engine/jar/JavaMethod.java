package skein.engine.jar;

import com.google.common.base.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;

/// A user's method as a function of SQL.
///
/// @param handle calls the method in the types that kernels know, and throws only [SqlError]s
public record JavaMethod(Method method, MethodHandle handle) {
  private static final MethodHandle FAIL =
      Handles.ofStatic(
          MethodHandles.lookup(),
          JavaMethod.class,
          "fail",
          Object.class,
          String.class,
          Throwable.class);

  /// Finds the one public static method that suits the types. No code of the jar runs.
  ///
  /// @param function names it in errors
  public static JavaMethod find(
      Jar jar, Routine.Java body, String function, List<TypeKind> parameters, TypeKind result) {
    String name = body.className() + "." + body.methodName();
    String wanted =
        "public static %s %s(%s)"
            .formatted(
                describe(result),
                body.methodName(),
                parameters.stream().map(JavaMethod::describe).collect(Collectors.joining(", ")));
    try {
      List<Method> suitable =
          Stream.of(Class.forName(body.className(), false, jar).getMethods())
              .filter(method -> method.getName().equals(body.methodName()))
              .filter(method -> suits(method, parameters, result))
              .toList();
      if (suitable.size() != 1) {
        throw (suitable.isEmpty()
                ? SqlError.of(
                    SqlState.UNDEFINED_FUNCTION, "no method %s suits the function's types", name)
                : SqlError.of(SqlState.AMBIGUOUS_FUNCTION, "method %s is not unique", name))
            .hint("The class needs exactly one %s.", wanted);
      }
      Method method = suitable.getFirst();
      return new JavaMethod(method, link(method, function, parameters, result));
    } catch (ClassNotFoundException _) {
      throw SqlError.of(SqlState.UNDEFINED_FUNCTION, "the jar has no class %s", body.className());
    } catch (IllegalAccessException | LinkageError | SecurityException failure) {
      throw SqlError.of(SqlState.INVALID_FUNCTION_DEFINITION, "cannot use %s: %s", name, failure)
          .hint("The class must be public, and the jar must hold all that it needs.");
    }
  }

  private static String describe(TypeKind kind) {
    List<JavaType> types = JavaType.of(kind);
    if (types.isEmpty()) {
      throw SqlError.unsupported("the type " + kind.sqlName() + " in a Java function");
    }
    return types.getFirst().declared().getSimpleName();
  }

  private static boolean suits(Method method, List<TypeKind> parameters, TypeKind result) {
    return Modifier.isStatic(method.getModifiers())
        && method.getParameterCount() == parameters.size()
        && javaType(result, method.getReturnType()).isPresent()
        && IntStream.range(0, parameters.size())
            .allMatch(
                index ->
                    javaType(parameters.get(index), method.getParameterTypes()[index]).isPresent());
  }

  private static Optional<JavaType> javaType(TypeKind kind, Class<?> declared) {
    return JavaType.of(kind).stream().filter(type -> type.covers(declared)).findFirst();
  }

  private static MethodHandle link(
      Method method, String function, List<TypeKind> parameters, TypeKind result)
      throws IllegalAccessException {
    MethodHandle call = MethodHandles.publicLookup().unreflect(method).asFixedArity();
    Class<?> returned = method.getReturnType();
    MethodHandle failure =
        FAIL.bindTo(function).asType(MethodType.methodType(returned, Throwable.class));
    call = MethodHandles.catchException(call, Throwable.class, failure);
    for (int index = 0; index < parameters.size(); index++) {
      Class<?> declared = method.getParameterTypes()[index];
      MethodHandle argument =
          javaType(parameters.get(index), declared).orElseThrow().argument(declared);
      call = MethodHandles.filterArguments(call, index, argument);
    }
    return MethodHandles.filterReturnValue(
        call, javaType(result, returned).orElseThrow().result(returned));
  }

  /// An [SQLException] keeps its SQLSTATE, if that is one of bad data or of a violated constraint.
  static Object fail(String function, Throwable thrown) {
    if (thrown instanceof VirtualMachineError) {
      throw SqlError.from(thrown).context("Java function %s", function);
    }
    Throwable cause =
        thrown instanceof ExceptionInInitializerError ? Throwables.getRootCause(thrown) : thrown;
    String code = cause instanceof SQLException sql ? sql.getSQLState() : null;
    SqlState state =
        Stream.of(SqlState.values())
            .filter(each -> each.code().equals(code) && each.code().matches("2[23].*"))
            .findFirst()
            .orElse(SqlState.EXTERNAL_ROUTINE_EXCEPTION);
    String place =
        Stream.of(cause.getStackTrace())
            .filter(frame -> Jar.LOADER_NAME.equals(frame.getClassLoaderName()))
            .findFirst()
            .map(
                frame ->
                    ", at %s.%s line %d"
                        .formatted(
                            frame.getClassName(), frame.getMethodName(), frame.getLineNumber()))
            .orElse("");
    throw SqlError.of(state, "%s", cause).context("Java function %s%s", function, place);
  }
}
