package skein.engine.kernel;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.plan.Exprs;
import skein.engine.function.FunctionCatalog;

/// Generates kernels, and keeps those in use.
public final class Kernels {
  private static final int MAX_CACHED = 4096;

  /// Above this many expression nodes a list is split over several kernels, which the JIT then
  /// still compiles and inlines in full.
  private static final int PREFERRED_NODES = 120;

  /// What no [Outliner] can cut, a call with thousands of arguments, must fit the JVM's 64 KB for a
  /// method.
  private static final int MAX_NODES = 2500;

  private static final Cache<KernelKey, Kernel> CACHE =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build();
  private static final ClassFile CLASS_FILE =
      ClassFile.of(
          ClassFile.ClassHierarchyResolverOption.of(
              ClassHierarchyResolver.ofClassLoading(Kernels.class.getClassLoader())));

  private Kernels() {}

  /// Whether evaluating `expr` twice for a row can give different results.
  public static boolean isVolatile(Expr expr) {
    return Exprs.walk(expr)
        .anyMatch(
            part ->
                part instanceof Expr.Call call
                    && FunctionCatalog.implementation(call.function()).isVolatile());
  }

  /// Whether `expr` can raise an error for some rows.
  public static boolean canFail(Expr expr) {
    return Exprs.walk(expr)
        .anyMatch(part -> part instanceof Expr.Call call && FunctionCatalog.canFail(call));
  }

  /// Cuts `items` into runs that each suit one kernel.
  static <T> List<List<T>> split(List<T> items, Function<T, Expr> expression) {
    var runs = new ArrayList<List<T>>();
    long nodes = 0;
    for (T item : items) {
      long size = Exprs.walk(expression.apply(item)).count();
      if (runs.isEmpty() || nodes + size > PREFERRED_NODES) {
        runs.add(new ArrayList<>());
        nodes = 0;
      }
      runs.getLast().add(item);
      nodes += size;
    }
    return runs;
  }

  static Kernel get(KernelKey key, Map<Expr, Integer> parameterPositions) {
    return CACHE.get(key, _ -> load(generate(key, parameterPositions)));
  }

  private static byte[] generate(KernelKey key, Map<Expr, Integer> parameterPositions) {
    if (key.expressions().stream().flatMap(Exprs::walk).count() > MAX_NODES) {
      throw tooComplex();
    }
    var name =
        ClassDesc.of(
            Kernels.class.getPackageName(), key.loop().getClass().getSimpleName() + "Kernel");
    var runType =
        MethodTypeDesc.of(
            ConstantDescs.CD_int,
            Code.describe(Frame.class),
            ConstantDescs.CD_int,
            ConstantDescs.CD_int);
    try {
      return CLASS_FILE.build(
          name,
          type ->
              type.withInterfaceSymbols(Code.describe(Kernel.class))
                  .withMethodBody(
                      ConstantDescs.INIT_NAME,
                      ConstantDescs.MTD_void,
                      ClassFile.ACC_PUBLIC,
                      body ->
                          body.aload(0)
                              .invokespecial(
                                  ConstantDescs.CD_Object,
                                  ConstantDescs.INIT_NAME,
                                  ConstantDescs.MTD_void)
                              .return_())
                  .withMethodBody(
                      "run",
                      runType,
                      ClassFile.ACC_PUBLIC,
                      body -> emitRun(new Code(body), key, parameterPositions)));
    } catch (IllegalArgumentException e) {
      throw String.valueOf(e.getMessage()).startsWith("Code length") ? tooComplex() : e;
    }
  }

  private static SqlError tooComplex() {
    return SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "expression is too large")
        .hint("Split it with a subquery, or put its cases in a table and join.");
  }

  private static void emitRun(Code code, KernelKey key, Map<Expr, Integer> parameterPositions) {
    var compiler = new ExprCompiler(code, key, parameterPositions);
    Loop.Emitters loop = key.loop().begin(code, compiler, key.expressions());
    Label top = code.newLabel();
    Label end = code.newLabel();
    Label overflow = code.newLabel();
    code.bind(top);
    code.load(Code.ROW, Code.END);
    code.raw().if_icmpge(end);
    loop.eachRow().run();
    code.raw().iinc(Code.ROW.slot(), 1).goto_(top);
    if (!key.wideNumerics()) {
      code.raw().exceptionCatch(top, overflow, overflow, Code.describe(ArithmeticException.class));
      code.bind(overflow);
      code.raw().pop();
    }
    code.bind(end);
    loop.afterLastRow().run();
    code.load(Code.ROW);
    code.raw().ireturn();
  }

  private static Kernel load(byte[] classBytes) {
    try {
      return (Kernel)
          MethodHandles.lookup()
              .defineHiddenClass(classBytes, true)
              .lookupClass()
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
