package skein.engine.kernel;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import skein.engine.function.JavaFunctions;

/// The body of [Kernel#run] as it is being written: the class-file API with typed locals and calls
/// by reflection.
final class Code {
  /// A local variable.
  record Local(TypeKind kind, int slot) {}

  static final Local FRAME = new Local(TypeKind.REFERENCE, 1);

  /// The `from` parameter, which the loop advances.
  static final Local ROW = new Local(TypeKind.INT, 2);

  static final Local END = new Local(TypeKind.INT, 3);

  private final CodeBuilder builder;

  Code(CodeBuilder builder) {
    this.builder = builder;
  }

  static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  CodeBuilder raw() {
    return builder;
  }

  Label newLabel() {
    return builder.newLabel();
  }

  void bind(Label label) {
    builder.labelBinding(label);
  }

  void jump(Label label) {
    builder.goto_(label);
  }

  Local newLocal(TypeKind kind) {
    return new Local(kind, builder.allocateLocal(kind));
  }

  void load(Local... locals) {
    for (Local local : locals) {
      builder.loadLocal(local.kind(), local.slot());
    }
  }

  void store(Local local) {
    builder.storeLocal(local.kind(), local.slot());
  }

  /// Pops the top of the stack into a new local.
  Local keep(TypeKind kind) {
    Local local = newLocal(kind);
    store(local);
    return local;
  }

  /// Pushes the result of the [Frame] method `accessor`, as a `type`.
  void fetch(String accessor, int index, Class<?> type) {
    load(FRAME);
    builder.loadConstant(index);
    call(Frame.class, accessor, int.class);
    builder.checkcast(describe(type));
  }

  Local keepFetched(String accessor, int index, Class<?> type) {
    fetch(accessor, index, type);
    return keep(TypeKind.REFERENCE);
  }

  void call(Class<?> owner, String name, Class<?>... parameterTypes) {
    try {
      call(owner.getDeclaredMethod(name, parameterTypes));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  void callJavaFunction(String id, MethodType type) {
    var link =
        ConstantDescs.ofCallsiteBootstrap(
            describe(JavaFunctions.class),
            "link",
            describe(ConstantCallSite.class),
            ConstantDescs.CD_String);
    builder.invokedynamic(
        DynamicCallSiteDesc.of(link, "call", type.describeConstable().orElseThrow(), id));
  }

  void call(Method method) {
    Class<?> owner = method.getDeclaringClass();
    var type =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes())
            .describeConstable()
            .orElseThrow();
    if (Modifier.isStatic(method.getModifiers())) {
      builder.invokestatic(describe(owner), method.getName(), type, owner.isInterface());
    } else if (owner.isInterface()) {
      builder.invokeinterface(describe(owner), method.getName(), type);
    } else {
      builder.invokevirtual(describe(owner), method.getName(), type);
    }
  }
}
