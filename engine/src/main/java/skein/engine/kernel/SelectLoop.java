package skein.engine.kernel;

import java.lang.classfile.TypeKind;
import java.util.List;
import skein.core.plan.Expr;
import skein.engine.kernel.Code.Local;

/// Appends the rows for which the one expression is true to an `int[]`, whose fill is kept in a
/// second `int[]` of one element.
record SelectLoop() implements Loop {
  @Override
  public Emitters begin(Code code, ExprCompiler compiler, List<Expr> expressions) {
    Local selected = code.keepFetched("target", 0, int[].class);
    Local fill = code.keepFetched("target", 1, int[].class);
    code.load(fill);
    code.raw().iconst_0().iaload();
    Local kept = code.keep(TypeKind.INT);
    return new Emitters(
        () -> {
          // Always storing lets the JIT drop an unpredictable branch.
          code.load(selected, kept, Code.ROW);
          code.raw().iastore();
          compiler.conditions().pushIsTrue(expressions.getFirst());
          code.load(kept);
          code.raw().iadd();
          code.store(kept);
        },
        () -> {
          code.load(fill);
          code.raw().iconst_0();
          code.load(kept);
          code.raw().iastore();
        });
  }
}
