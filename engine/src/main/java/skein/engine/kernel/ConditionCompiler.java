package skein.engine.kernel;

import java.lang.classfile.Label;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.engine.kernel.Code.Local;

/// Emits SQL's three-valued logic as jumps or, where nothing can be NULL, fail or cost much, as
/// arithmetic on bits, which no branch predictor can get wrong.
final class ConditionCompiler {
  private static final java.lang.classfile.TypeKind INT = java.lang.classfile.TypeKind.INT;

  private final Code code;
  private final ExprCompiler compiler;

  ConditionCompiler(Code code, ExprCompiler compiler) {
    this.code = code;
    this.compiler = compiler;
  }

  /// Pushes the int 1 if `condition` is true, and 0 if it is false or NULL.
  void pushIsTrue(Expr condition) {
    Label otherwise = code.newLabel();
    code.load(truth(condition, otherwise, otherwise));
  }

  Local value(Expr.Condition condition, Label ifNull) {
    code.load(truth(condition, code.newLabel(), ifNull));
    code.raw().i2l();
    return code.keep(Form.LONG.localKind());
  }

  private Local truth(Expr condition, Label ifFalse, Label ifNull) {
    if (isBranchFree(condition)) {
      pushBit(condition);
      return code.keep(INT);
    }
    Label ifTrue = code.newLabel();
    Label done = code.newLabel();
    branch(condition, ifTrue, ifFalse, ifNull);
    code.bind(ifTrue);
    code.raw().iconst_1().goto_(done);
    code.bind(ifFalse);
    code.raw().iconst_0();
    code.bind(done);
    return code.keep(INT);
  }

  /// Jumps to one of the labels.
  void branch(Expr condition, Label ifTrue, Label ifFalse, Label ifNull) {
    compiler.onSomePaths(
        () -> {
          switch (condition) {
            case Expr.Not(var operand) -> branch(operand, ifFalse, ifTrue, ifNull);
            case Expr.And(var operands) -> connect(operands, false, ifFalse, ifTrue, ifNull);
            case Expr.Or(var operands) -> connect(operands, true, ifTrue, ifFalse, ifNull);
            case Expr.IsNull(var operand) -> {
              var _ = compiler.value(operand, ifTrue);
              code.jump(ifFalse);
            }
            case Expr.Compare compare when compare.comparison() == Comparison.NOT_DISTINCT ->
                notDistinct(compare, ifTrue, ifFalse);
            default -> {
              pushTest(condition, ifNull);
              code.raw().ifne(ifTrue).goto_(ifFalse);
            }
          }
        });
  }

  /// AND and OR: an operand equal to `decisive` ends the search at `ifDecided`.
  private void connect(
      List<Expr> operands, boolean decisive, Label ifDecided, Label ifExhausted, Label ifNull) {
    code.raw().iconst_0();
    Local sawNull = code.keep(INT);
    for (Expr operand : operands) {
      Label next = code.newLabel();
      Label isNull = ifNull.equals(ifDecided) ? ifDecided : code.newLabel();
      branch(operand, decisive ? ifDecided : next, decisive ? next : ifDecided, isNull);
      if (!isNull.equals(ifDecided)) {
        code.bind(isNull);
        code.raw().iconst_1();
        code.store(sawNull);
      }
      code.bind(next);
    }
    if (operands.stream().anyMatch(compiler::mayBeNull)) {
      code.load(sawNull);
      code.raw().ifne(ifNull);
    }
    code.jump(ifExhausted);
  }

  private void notDistinct(Expr.Compare compare, Label ifTrue, Label ifFalse) {
    Label leftIsNull = code.newLabel();
    compiler.onSomePaths(
        () -> {
          Local left = compiler.value(compare.left(), leftIsNull);
          pushComparison(
              Comparison.EQUAL, compare.left(), left, compiler.value(compare.right(), ifFalse));
          code.raw().ifne(ifTrue).goto_(ifFalse);
        });
    code.bind(leftIsNull);
    branch(new Expr.IsNull(compare.right()), ifTrue, ifFalse, ifFalse);
  }

  private void pushTest(Expr condition, Label ifNull) {
    switch (condition) {
      case Expr.Compare(var comparison, var left, var right) ->
          pushComparison(
              comparison, left, compiler.value(left, ifNull), compiler.value(right, ifNull));
      case Expr.In in -> {
        code.load(compiler.parameter(in), compiler.value(in.operand(), ifNull));
        code.call(ValueSet.class, "contains", compiler.form(in.operand()).javaType());
      }
      default -> {
        code.load(compiler.value(condition, ifNull));
        code.raw().l2i();
      }
    }
  }

  private boolean isBranchFree(Expr condition) {
    return switch (condition) {
      case Expr.And _, Expr.Or _, Expr.Not _ ->
          condition.operands().stream().allMatch(this::isBranchFree);
      case Expr.Compare compare -> isPlain(compare.left()) && isPlain(compare.right());
      default -> isPlain(condition);
    };
  }

  private boolean isPlain(Expr expr) {
    return (expr instanceof Expr.Input || expr instanceof Expr.Constant)
        && compiler.form(expr).javaType().isPrimitive()
        && !compiler.mayBeNull(expr);
  }

  private void pushBit(Expr condition) {
    switch (condition) {
      case Expr.Not(var operand) -> {
        pushBit(operand);
        negate();
      }
      case Expr.And(var operands) -> combineBits(operands, code.raw()::iand);
      case Expr.Or(var operands) -> combineBits(operands, code.raw()::ior);
      default -> pushTest(condition, code.newLabel());
    }
  }

  private void combineBits(List<Expr> operands, Runnable operator) {
    pushBit(operands.getFirst());
    for (Expr operand : operands.subList(1, operands.size())) {
      pushBit(operand);
      operator.run();
    }
  }

  private void pushComparison(Comparison comparison, Expr operand, Local left, Local right) {
    switch (comparison) {
      case EQUAL, NOT_DISTINCT, NOT_EQUAL -> pushRelation("equal", operand, left, right);
      case LESS, GREATER_OR_EQUAL -> pushRelation("less", operand, left, right);
      case GREATER, LESS_OR_EQUAL -> pushRelation("less", operand, right, left);
    }
    if (comparison == Comparison.NOT_EQUAL
        || comparison == Comparison.GREATER_OR_EQUAL
        || comparison == Comparison.LESS_OR_EQUAL) {
      negate();
    }
  }

  /// Reduces each form to the [Comparisons] method `relation` on longs.
  private void pushRelation(String relation, Expr operand, Local left, Local right) {
    Form form = compiler.form(operand);
    TypeKind kind = operand.type().kind();
    if (form == Form.BYTES && relation.equals("equal") && ValueOrder.isSpelledOneWay(kind)) {
      code.load(left, right);
      code.call(Comparisons.class, relation, Bytes.class, Bytes.class);
      return;
    }
    switch (form) {
      case LONG -> code.load(left, right);
      case DOUBLE -> {
        for (Local side : List.of(left, right)) {
          code.load(side);
          code.call(ValueOrder.class, "floatKey", double.class);
        }
      }
      case WIDE, BYTES -> {
        if (kind == TypeKind.INTERVAL || kind.isNested()) {
          code.raw()
              .getstatic(Code.describe(TypeKind.class), kind.name(), Code.describe(TypeKind.class));
          code.load(left, right);
          code.call(ValueOrder.class, "compare", TypeKind.class, Datum.class, Datum.class);
        } else {
          code.load(left, right);
          code.call(form.javaType(), "compareTo", form.javaType());
        }
        code.raw().i2l().lconst_0();
      }
    }
    code.call(Comparisons.class, relation, long.class, long.class);
  }

  private void negate() {
    code.raw().iconst_1().ixor();
  }
}
