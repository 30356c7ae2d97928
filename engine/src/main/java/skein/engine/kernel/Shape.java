package skein.engine.kernel;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.function.CallSite;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.SequenceAccess;
import skein.engine.pipeline.QueryContext;

/// Expressions with their constants taken out, and the objects that take their place when a kernel
/// runs. Equal subexpressions keep equal shapes, so a kernel can compute them once.
final class Shape {
  private final List<Expr> expressions;
  private final Map<Expr, Integer> parameterOf = new LinkedHashMap<>();
  private final List<Supplier<Object>> parameters = new ArrayList<>();
  private final Map<Object, Datum> placeholders = new HashMap<>();
  private final ZoneId zone;
  private final long nowMicros;
  private final SequenceAccess sequences;
  private final int[] inputs;
  private final int[] numericInputs;
  private boolean hasWideConstant;

  Shape(List<Expr> originals, QueryContext context) {
    this(originals, context.settings().zone(), context.nowMicros(), context.sequences());
  }

  Shape(List<Expr> originals, ZoneId zone, long nowMicros, SequenceAccess sequences) {
    this.sequences = sequences;
    this.zone = zone;
    this.nowMicros = nowMicros;
    this.expressions = originals.stream().map(this::abstractOf).toList();
    this.inputs = Exprs.inputs(originals);
    this.numericInputs =
        Exprs.inputs(
            originals.stream()
                .flatMap(Exprs::walk)
                .filter(
                    part -> part instanceof Expr.Input && part.type().kind() == TypeKind.NUMERIC)
                .toList());
  }

  int[] inputs() {
    return inputs;
  }

  int[] numericInputs() {
    return numericInputs;
  }

  List<Expr> expressions() {
    return expressions;
  }

  /// For each constant, IN list and call with state in [#expressions], its position among the
  /// parameters.
  Map<Expr, Integer> parameterPositions() {
    return parameterOf;
  }

  /// Parameters for one worker, whose call states are its own.
  Object[] newParameters() {
    return parameters.stream().map(Supplier::get).toArray();
  }

  boolean hasWideConstant() {
    return hasWideConstant;
  }

  private Expr abstractOf(Expr original) {
    Expr shape =
        Exprs.withOperands(original, original.operands().stream().map(this::abstractOf).toList());
    return switch (shape) {
      case Expr.Constant(Datum value, var type) when value != null -> {
        hasWideConstant |= type.kind() == TypeKind.NUMERIC && !((Int128) value).fitsLong();
        var anyLength = new SqlType(type.kind(), SqlType.UNLIMITED, type.scale());
        yield parameter(new Expr.Constant(placeholder(original), anyLength), () -> value);
      }
      case Expr.In(var operand, var values) -> {
        var set = new ValueSet(operand.type().kind(), values);
        yield parameter(new Expr.In(operand, List.of(placeholder(values))), () -> set);
      }
      case Expr.Call call -> {
        Class<?> stateType =
            CallCompiler.stateType(FunctionCatalog.implementation(call.function()));
        yield stateType == null
            ? call
            : parameter(call, () -> newState(stateType, (Expr.Call) original));
      }
      default -> shape;
    };
  }

  private Datum placeholder(Object original) {
    return placeholders.computeIfAbsent(original, _ -> Datum.of(placeholders.size()));
  }

  private Expr parameter(Expr shape, Supplier<Object> value) {
    if (parameterOf.putIfAbsent(shape, parameters.size()) == null) {
      parameters.add(value);
    }
    return shape;
  }

  private Object newState(Class<?> stateType, Expr.Call call) {
    var constants = new ArrayList<@Nullable Datum>();
    call.operands()
        .forEach(
            operand ->
                constants.add(operand instanceof Expr.Constant constant ? constant.value() : null));
    var site =
        new CallSite(
            call.operands().stream().map(Expr::type).toList(),
            constants,
            call.type(),
            zone,
            nowMicros,
            sequences);
    try {
      return stateType == CallSite.class
          ? site
          : stateType.getConstructor(CallSite.class).newInstance(site);
    } catch (ReflectiveOperationException e) {
      throw SqlError.from(e);
    }
  }
}
