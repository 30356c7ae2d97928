package skein.engine.kernel;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import java.lang.classfile.Label;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.function.CallSite;
import skein.engine.function.CallState;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Implementation;
import skein.engine.kernel.Code.Local;

/// Emits a call of a function's method, converting values as [Implementation] describes.
final class CallCompiler {
  private final Code code;
  private final ExprCompiler compiler;

  CallCompiler(Code code, ExprCompiler compiler) {
    this.code = code;
    this.compiler = compiler;
  }

  /// The class of the object that the kernel must supply for each call, if any.
  static @Nullable Class<?> stateType(Implementation implementation) {
    Class<?> general = stateType(implementation.general());
    return general != null || implementation.narrow() == null
        ? general
        : stateType(implementation.narrow());
  }

  private static @Nullable Class<?> stateType(Method method) {
    Class<?> first = method.getParameterCount() == 0 ? void.class : method.getParameterTypes()[0];
    return first == CallSite.class || CallState.class.isAssignableFrom(first) ? first : null;
  }

  Local compile(Expr.Call call, Label ifNull) {
    Implementation implementation = FunctionCatalog.implementation(call.function());
    Method method =
        implementation.narrow() == null || compiler.wideNumerics()
            ? implementation.general()
            : implementation.narrow();
    MethodHandle linked = implementation.linked();
    List<Class<?>> declared =
        linked != null ? linked.type().parameterList() : List.of(method.getParameterTypes());
    boolean hasState = stateType(method) != null;
    declared = declared.subList(hasState ? 1 : 0, declared.size());
    Class<?> restType = declared.isEmpty() ? null : declared.getLast().getComponentType();
    int fixedCount = declared.size() - (restType == null ? 0 : 1);

    var arguments = new ArrayList<Local>();
    for (Expr operand : call.operands()) {
      Class<?> type =
          arguments.size() < fixedCount ? declared.get(arguments.size()) : requireNonNull(restType);
      arguments.add(
          implementation.acceptsNulls() && !type.isPrimitive()
              ? nullableArgument(operand, type)
              : argument(operand, type, ifNull));
    }
    if (hasState) {
      code.load(compiler.parameter(call));
    }
    arguments.subList(0, fixedCount).forEach(code::load);
    if (restType != null) {
      loadArray(restType, arguments.subList(fixedCount, arguments.size()));
    }
    if (linked != null) {
      code.callJavaFunction(call.function(), linked.type());
    } else {
      code.call(method);
    }
    Class<?> returned = linked != null ? linked.type().returnType() : method.getReturnType();
    return keepResult(call, returned, implementation.canReturnNull(method), ifNull);
  }

  /// Calls the [OutlinedPart] that `part` stands for.
  Local compilePart(Expr.Input part, Label ifNull) {
    code.load(compiler.parameter(part), Code.ROW);
    code.call(OutlinedPart.class, "evaluate", int.class);
    return keepResult(part, Datum.class, true, ifNull);
  }

  private Local keepResult(Expr expr, Class<?> returned, boolean mayBeNull, Label ifNull) {
    if (mayBeNull) {
      Local result = keep(returned);
      code.load(result);
      code.raw().ifnull(ifNull);
      code.load(result);
    }
    convertResult(returned, expr.type());
    return code.keep(compiler.form(expr).localKind());
  }

  private Local keep(Class<?> type) {
    return code.keep(java.lang.classfile.TypeKind.from(type).asLoadable());
  }

  private Local argument(Expr operand, Class<?> type, Label ifNull) {
    code.load(compiler.value(operand, ifNull));
    convertArgument(operand, type);
    return keep(type);
  }

  private Local nullableArgument(Expr operand, Class<?> type) {
    code.raw().aconst_null();
    Local argument = keep(type);
    compiler.unlessNull(
        operand,
        value -> {
          code.load(value);
          convertArgument(operand, type);
          code.store(argument);
        },
        () -> {});
    return argument;
  }

  private void loadArray(Class<?> elementType, List<Local> elements) {
    code.raw().loadConstant(elements.size()).anewarray(Code.describe(elementType));
    for (int index = 0; index < elements.size(); index++) {
      code.raw().dup().loadConstant(index);
      code.load(elements.get(index));
      code.raw().aastore();
    }
  }

  private void convertArgument(Expr operand, Class<?> declared) {
    Class<?> type = Primitives.unwrap(declared);
    Form form = compiler.form(operand);
    if (form.javaType().isPrimitive()
        && (type == Datum.class || type == Int128.class || type == BigDecimal.class)) {
      code.call(Datum.class, "of", form.javaType());
    }
    if (type == BigDecimal.class) {
      code.raw().loadConstant(operand.type().scale());
      code.call(Int128.class, "toBigDecimal", int.class);
    } else if (type == boolean.class) {
      code.raw().l2i();
    } else if (type == Interval.class) {
      code.call(Interval.class, "of", Int128.class);
    } else if (type == String.class) {
      code.call(Bytes.class, "toString");
    }
    if (type != declared) {
      code.call(declared, "valueOf", type);
    }
  }

  private void convertResult(Class<?> declared, SqlType resultType) {
    Class<?> type = Primitives.unwrap(declared);
    if (type != declared) {
      code.call(declared, type.getName() + "Value");
    }
    if (type == BigDecimal.class) {
      code.raw().loadConstant(resultType.precision()).loadConstant(resultType.scale());
      code.call(Conversions.class, "unscaled", BigDecimal.class, int.class, int.class);
    } else if (type == boolean.class) {
      code.raw().i2l();
    } else if (type == Interval.class) {
      code.call(Interval.class, "toBits");
    } else if (type == String.class) {
      code.call(Bytes.class, "of", String.class);
    }
    Form form = Form.of(resultType, compiler.wideNumerics());
    if (type == Datum.class) {
      code.raw().checkcast(Code.describe(form == Form.BYTES ? Bytes.class : Int128.class));
    }
    if (form == Form.LONG
        && (type == Datum.class || type == Int128.class || type == BigDecimal.class)) {
      code.call(Int128.class, "longValueExact");
    } else if (form == Form.DOUBLE && type == Datum.class) {
      code.call(Datum.class, "asDouble");
    }
  }
}
