package skein.engine.kernel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
import skein.engine.function.Implementation;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Expressions with their constants taken out, and the objects that take their place when a kernel
/// runs. Equal subexpressions keep equal shapes, so a kernel can compute them once.
final class Shape {
  private final List<Expr> expressions;
  private final Map<Expr, Integer> parameterOf = new LinkedHashMap<>();
  private final List<Supplier<Object>> parameters = new ArrayList<>();
  private final Map<Object, Datum> placeholders = new HashMap<>();
  private final Surroundings surroundings;
  private final Outliner outliner;
  private final BitSet inputs = new BitSet();
  private final BitSet numericInputs = new BitSet();
  private boolean hasWideConstant;
  private boolean mayBeSlow;

  Shape(List<Expr> originals, Surroundings surroundings) {
    this(originals, surroundings, new Outliner(), true);
  }

  private Shape(
      List<Expr> originals, Surroundings surroundings, Outliner outliner, boolean isWhole) {
    this.surroundings = surroundings;
    this.outliner = outliner;
    this.expressions =
        originals.stream()
            .map(expr -> abstractOf(isWhole ? outliner.outline(expr) : expr))
            .toList();
  }

  Cancellation cancellation() {
    return surroundings.cancellation();
  }

  /// Whether one row can take long, as it can in a function of text.
  boolean mayBeSlow() {
    return mayBeSlow;
  }

  int[] inputs() {
    return inputs.stream().toArray();
  }

  int[] numericInputs() {
    return numericInputs.stream().toArray();
  }

  List<Expr> expressions() {
    return expressions;
  }

  /// For each constant, IN list, outlined part and call with state in [#expressions], its position
  /// among the parameters.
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
      case Expr.Input input when Outliner.isPart(input) -> {
        var part = new Shape(List.of(outliner.part(input)), surroundings, outliner, false);
        mayBeSlow = true;
        yield parameter(input, () -> new OutlinedPart(part));
      }
      case Expr.Input input -> {
        inputs.set(input.index());
        if (input.type().kind() == TypeKind.NUMERIC) {
          numericInputs.set(input.index());
        }
        yield input;
      }
      case Expr.In(var operand, var values) -> {
        var set = new ValueSet(operand.type().kind(), values);
        yield parameter(new Expr.In(operand, List.of(placeholder(values))), () -> set);
      }
      case Expr.Call call -> {
        mayBeSlow |= call.operands().stream().anyMatch(operand -> operand.type().kind().isBytes());
        Implementation implementation = FunctionCatalog.implementation(call.function());
        mayBeSlow |= implementation.linked() != null;
        Class<?> stateType = CallCompiler.stateType(implementation);
        yield stateType == null
            ? call
            : parameter(call, () -> newState(stateType, (Expr.Call) original));
      }
      default -> shape;
    };
  }

  private Function<Batch, Vector> openNested(Expr expression) {
    Projection.Projector projector = new Projection(List.of(expression), surroundings).open();
    return rows -> projector.project(rows).column(0);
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
            surroundings.zone(),
            surroundings.nowMicros(),
            surroundings.sequences(),
            this::openNested);
    try {
      return stateType == CallSite.class
          ? site
          : stateType.getConstructor(CallSite.class).newInstance(site);
    } catch (ReflectiveOperationException e) {
      throw SqlError.from(e);
    }
  }
}
