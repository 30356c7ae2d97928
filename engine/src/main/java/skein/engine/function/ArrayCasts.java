package skein.engine.function;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.PackedList;
import skein.engine.vector.Batch;
import skein.engine.vector.Elements;
import skein.engine.vector.Vector;

/// Casts between arrays, which cast each element.
public final class ArrayCasts {
  private static final Implementation ASSIGNED = implementation("assign");
  private static final Implementation WRITTEN = implementation("convert");

  private ArrayCasts() {}

  /// The cast of one element, compiled when it is first needed.
  public static final class ElementCast implements CallState {
    private final CallSite site;
    private @Nullable Function<Batch, Vector> kernel;

    public ElementCast(CallSite site) {
      this.site = site;
    }

    private Bytes apply(Bytes array, CastContext context) {
      SqlType source = site.argumentTypes().getFirst().element();
      SqlType target = site.resultType().element();
      if (CastBounds.changesNoBits(source, target)) {
        return array;
      }
      if (kernel == null) {
        Cast cast = requireNonNull(FunctionCatalog.cast(source, target, context));
        kernel =
            site.kernels()
                .open(new Expr.Call(cast.id(), List.of(new Expr.Input(0, source)), target));
      }
      PackedList elements = PackedList.of(array);
      var rows = new Batch(elements.size(), List.of(Elements.toVector(source, elements)));
      return Elements.toArray(kernel.apply(rows), 0, elements.size());
    }
  }

  public static Bytes assign(ElementCast cast, Bytes array) {
    return cast.apply(array, CastContext.ASSIGNMENT);
  }

  public static Bytes convert(ElementCast cast, Bytes array) {
    return cast.apply(array, CastContext.EXPLICIT);
  }

  static Implementation implementation(CastContext context) {
    return context == CastContext.EXPLICIT ? WRITTEN : ASSIGNED;
  }

  private static Implementation implementation(String method) {
    try {
      return new Implementation(
          ArrayCasts.class.getMethod(method, ElementCast.class, Bytes.class),
          null,
          false,
          false,
          null);
    } catch (NoSuchMethodException e) {
      throw new LinkageError(method, e);
    }
  }
}
