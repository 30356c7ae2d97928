package skein.engine.kernel;

import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.List;
import skein.core.plan.Expr;
import skein.engine.kernel.Code.Local;

/// Writes each expression to an [OutputColumn].
record ProjectLoop() implements Loop {
  @Override
  public Emitters begin(Code code, ExprCompiler compiler, List<Expr> expressions) {
    var writers = new ArrayList<Runnable>();
    for (Expr expression : expressions) {
      Local column = code.keepFetched("target", writers.size(), OutputColumn.class);
      code.load(column);
      code.call(OutputColumn.class, "values");
      Local values = code.keep(TypeKind.REFERENCE);
      writers.add(
          () ->
              compiler.unlessNull(
                  expression,
                  value -> write(code, compiler.form(expression), value, column, values),
                  () -> {
                    code.load(column, Code.ROW);
                    code.call(OutputColumn.class, "setNull", int.class);
                  }));
    }
    return new Emitters(() -> writers.forEach(Runnable::run), () -> {});
  }

  private static void write(Code code, Form form, Local value, Local column, Local values) {
    if (!form.javaType().isPrimitive()) {
      code.load(column, Code.ROW, value);
      code.call(OutputColumn.class, "set", int.class, form.javaType());
      return;
    }
    code.load(values, Code.ROW, value);
    if (form == Form.DOUBLE) {
      code.call(Double.class, "doubleToRawLongBits", double.class);
    }
    code.raw().lastore();
  }
}
