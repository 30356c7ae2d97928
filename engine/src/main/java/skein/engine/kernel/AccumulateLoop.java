package skein.engine.kernel;

import java.lang.classfile.TypeKind;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.value.Datum;
import skein.engine.kernel.Code.Local;
import skein.engine.state.Fold;
import skein.engine.state.GroupStates;
import skein.engine.state.StateLayout;

/// Folds each expression into a word of its row's group. The targets are the [GroupStates] and the
/// `int[]` of each row's group.
///
/// @param firstWord the word of the first expression; the kernel that starts at word 1 also counts
///   the rows
record AccumulateLoop(int wordsPerGroup, int firstWord, List<Fold> folds) implements Loop {
  private record Argument(Local value, Local isNull) {}

  @Override
  public Emitters begin(Code code, ExprCompiler compiler, List<Expr> expressions) {
    Local states = code.keepFetched("target", 0, GroupStates.class);
    Local groups = code.keepFetched("target", 1, int[].class);
    code.load(states);
    code.call(GroupStates.class, "words");
    Local words = code.keep(TypeKind.REFERENCE);
    return new Emitters(
        () -> emitRow(code, compiler, expressions, states, words, groups), () -> {});
  }

  private void emitRow(
      Code code,
      ExprCompiler compiler,
      List<Expr> expressions,
      Local states,
      Local words,
      Local groups) {
    // All arguments come first, so that a row which overflows has changed nothing.
    List<Argument> arguments =
        expressions.stream().map(expression -> evaluate(code, compiler, expression)).toList();
    code.load(groups, Code.ROW);
    code.raw().iaload().loadConstant(wordsPerGroup).imul();
    Local base = code.keep(TypeKind.INT);
    if (firstWord == StateLayout.FIRST_FOLD_WORD) {
      code.load(words, base);
      code.raw().dup2().laload().lconst_1().ladd().lastore();
    }
    for (int index = 0; index < arguments.size(); index++) {
      Argument argument = arguments.get(index);
      Fold fold = folds.get(index);
      Form form = compiler.form(expressions.get(index));
      code.load(base);
      code.raw().loadConstant(firstWord + index).iadd();
      Local word = code.keep(TypeKind.INT);
      code.load(argument.isNull());
      code.raw()
          .ifThenElse(
              block -> {
                var inner = new Code(block);
                inner.load(states, word);
                inner.call(GroupStates.class, "skip", int.class);
              },
              block ->
                  emitFold(new Code(block), fold, form, states, words, word, argument.value()));
    }
  }

  private static Argument evaluate(Code code, ExprCompiler compiler, Expr expression) {
    Form form = compiler.form(expression);
    switch (form) {
      case LONG -> code.raw().lconst_0();
      case DOUBLE -> code.raw().dconst_0();
      case WIDE, BYTES -> code.raw().aconst_null();
    }
    Local value = code.keep(form.localKind());
    code.raw().iconst_0();
    Local isNull = code.keep(TypeKind.INT);
    compiler.unlessNull(
        expression,
        computed -> {
          code.load(computed);
          code.store(value);
        },
        () -> {
          code.raw().iconst_1();
          code.store(isNull);
        });
    return new Argument(value, isNull);
  }

  private static void emitFold(
      Code code, Fold fold, Form form, Local states, Local words, Local word, Local value) {
    if (fold == Fold.COUNT) {
      code.raw().nop();
    } else if (fold == Fold.SUM_NUMERIC) {
      code.load(states, words, word, value);
      code.call(GroupStates.class, "sumNumeric", long[].class, int.class, form.javaType());
    } else if (form.javaType().isPrimitive()) {
      code.load(words, word, value);
      code.call(Fold.class, fold.method(), long[].class, int.class, form.javaType());
    } else {
      code.load(states, word, value);
      code.call(GroupStates.class, "foldObject", int.class, Datum.class);
    }
  }
}
