package skein.engine.kernel;

import static java.util.Objects.requireNonNull;

import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.engine.kernel.Code.Local;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;

/// Emits the code that computes expressions for the current row. NULL is not a value here but a
/// jump, taken with an empty stack, so code for columns without NULLs has no trace of them.
final class ExprCompiler {
  private record Column(Local values, @Nullable Local nulls) {}

  private final Code code;
  private final boolean wideNumerics;
  private final CallCompiler calls;
  private final ConditionCompiler conditions;
  private final Map<Expr.Input, Column> columns = new HashMap<>();
  private final Map<Expr, Local> parameters = new HashMap<>();
  private final boolean reusesValues;

  /// The values that have been computed on every path to the current instruction.
  private final SequencedMap<Expr, Local> computed = new LinkedHashMap<>();

  /// Emits the code that fetches the input columns and the parameters.
  ExprCompiler(Code code, KernelKey key, Map<Expr, Integer> parameterPositions) {
    this.code = code;
    this.wideNumerics = key.wideNumerics();
    this.calls = new CallCompiler(code, this);
    this.conditions = new ConditionCompiler(code, this);
    this.reusesValues = key.expressions().stream().noneMatch(Kernels::isVolatile);
    for (Expr part : key.expressions().stream().flatMap(Exprs::walk).toList()) {
      if (part instanceof Expr.Input input
          && !Outliner.isPart(input)
          && !columns.containsKey(input)) {
        columns.put(input, fetchColumn(input, key.nullableInputs().contains(input.index())));
      }
    }
    parameterPositions.forEach(
        (expr, position) -> parameters.put(expr, fetchParameter(expr, position)));
  }

  boolean wideNumerics() {
    return wideNumerics;
  }

  ConditionCompiler conditions() {
    return conditions;
  }

  Form form(Expr expr) {
    return Form.of(expr.type(), wideNumerics);
  }

  Local parameter(Expr expr) {
    return requireNonNull(parameters.get(expr));
  }

  boolean mayBeNull(Expr expr) {
    return switch (expr) {
      case Expr.Input input ->
          Outliner.isPart(input) || requireNonNull(columns.get(input)).nulls() != null;
      case Expr.Constant constant -> constant.value() == null;
      case Expr.IsNull _ -> false;
      case Expr.Compare compare when compare.comparison() == Expr.Comparison.NOT_DISTINCT -> false;
      case Expr.Coalesce coalesce -> coalesce.operands().stream().allMatch(this::mayBeNull);
      case Expr.Call call when FunctionCatalog.implementation(call.function()).canReturnNull() ->
          true;
      default -> expr.operands().stream().anyMatch(this::mayBeNull);
    };
  }

  /// Computes `expr` into the local returned, or jumps to `ifNull`.
  Local value(Expr expr, Label ifNull) {
    Local known = computed.get(expr);
    if (known != null) {
      return known;
    }
    Local value =
        switch (expr) {
          case Expr.Input input when Outliner.isPart(input) -> calls.compilePart(input, ifNull);
          case Expr.Input input -> read(input, ifNull);
          case Expr.Constant constant when constant.value() != null -> parameter(constant);
          case Expr.Constant _ -> {
            code.jump(ifNull);
            yield code.newLocal(form(expr).localKind());
          }
          case Expr.Call call -> calls.compile(call, ifNull);
          case Expr.Condition condition -> conditions.value(condition, ifNull);
          case Expr.Case choice -> choose(choice, ifNull);
          case Expr.Coalesce coalesce -> firstNotNull(coalesce, ifNull);
        };
    if (reusesValues) {
      computed.put(expr, value);
    }
    return value;
  }

  /// Emits `present` for the value of `expr`, and `absent` for NULL; both go on to the same place.
  void unlessNull(Expr expr, Consumer<Local> present, Runnable absent) {
    Label isNull = code.newLabel();
    Label done = code.newLabel();
    if (mayBeNull(expr)) {
      onSomePaths(() -> present.accept(value(expr, isNull)));
    } else {
      present.accept(value(expr, isNull));
    }
    code.jump(done);
    code.bind(isNull);
    onSomePaths(absent);
    code.bind(done);
  }

  /// Emits code that later code may be reached without, so its values cannot be reused there.
  void onSomePaths(Runnable emitter) {
    int known = computed.size();
    emitter.run();
    while (computed.size() > known) {
      computed.pollLastEntry();
    }
  }

  private Local choose(Expr.Case choice, Label ifNull) {
    List<Expr> operands = choice.operands();
    Local result = code.newLocal(form(choice).localKind());
    Label done = code.newLabel();
    for (int arm = 0; arm + 1 < operands.size(); arm += 2) {
      Label chosen = code.newLabel();
      Label next = code.newLabel();
      conditions.branch(operands.get(arm), chosen, next, next);
      code.bind(chosen);
      assign(result, operands.get(arm + 1), ifNull, done);
      code.bind(next);
    }
    assign(result, operands.getLast(), ifNull, done);
    code.bind(done);
    return result;
  }

  private Local firstNotNull(Expr.Coalesce coalesce, Label ifNull) {
    Local result = code.newLocal(form(coalesce).localKind());
    Label done = code.newLabel();
    for (Expr operand : coalesce.operands()) {
      Label next = code.newLabel();
      assign(result, operand, next, done);
      code.bind(next);
    }
    code.jump(ifNull);
    code.bind(done);
    return result;
  }

  private void assign(Local result, Expr expr, Label ifNull, Label done) {
    onSomePaths(() -> code.load(value(expr, ifNull)));
    code.store(result);
    code.jump(done);
  }

  private Local read(Expr.Input input, Label ifNull) {
    Column column = requireNonNull(columns.get(input));
    if (column.nulls() != null) {
      code.load(column.nulls(), Code.ROW);
      code.raw().baload().ifne(ifNull);
    }
    code.load(column.values(), Code.ROW);
    switch (form(input)) {
      case LONG -> code.raw().laload();
      case DOUBLE -> {
        code.raw().laload();
        code.call(Double.class, "longBitsToDouble", long.class);
      }
      case WIDE -> code.call(FixedVector.class, "wide", int.class);
      case BYTES -> code.call(BytesVector.class, "bytes", int.class);
    }
    return code.keep(form(input).localKind());
  }

  private Column fetchColumn(Expr.Input input, boolean nullable) {
    Local values =
        switch (form(input)) {
          case LONG, DOUBLE -> code.keepFetched("values", input.index(), long[].class);
          case WIDE -> code.keepFetched("vector", input.index(), FixedVector.class);
          case BYTES -> code.keepFetched("vector", input.index(), BytesVector.class);
        };
    return new Column(
        values, nullable ? code.keepFetched("nulls", input.index(), boolean[].class) : null);
  }

  private Local fetchParameter(Expr expr, int position) {
    if (expr instanceof Expr.Call call) {
      return code.keepFetched(
          "parameter",
          position,
          requireNonNull(CallCompiler.stateType(FunctionCatalog.implementation(call.function()))));
    }
    if (expr instanceof Expr.Input) {
      return code.keepFetched("parameter", position, OutlinedPart.class);
    }
    if (expr instanceof Expr.In) {
      return code.keepFetched("parameter", position, ValueSet.class);
    }
    Form form = form(expr);
    if (form.localKind() == TypeKind.REFERENCE) {
      return code.keepFetched("parameter", position, form.javaType());
    }
    code.fetch("parameter", position, Datum.class);
    code.call(Datum.class, form == Form.LONG ? "asLong" : "asDouble");
    return code.keep(form.localKind());
  }
}
