package skein.engine.function;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.PackedList;
import skein.core.value.ValueOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.Elements;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;
import skein.engine.vector.VectorBuilder;

/// An operator, applied to a value and each element of an array. See [ArraySearches#ANY].
public final class ElementTest implements CallState {
  /// The operator's result for each element, by its index.
  private interface Results {
    @Nullable Boolean get(int index);
  }

  private final SqlType valueType;
  private final SqlType elementType;
  private final Expr.@Nullable Comparison comparison;

  /// Null for a comparison.
  private final @Nullable Function<Batch, Vector> kernel;

  public ElementTest(CallSite site) {
    valueType = site.argumentTypes().get(1);
    elementType = site.argumentTypes().get(2).element();
    String operator = requireNonNull(site.constants().getFirst()).toString();
    comparison = Enums.getIfPresent(Expr.Comparison.class, operator).orNull();
    List<Expr> operands = List.of(new Expr.Input(0, valueType), new Expr.Input(1, elementType));
    kernel =
        comparison == null
            ? site.kernels().open(new Expr.Call(operator, operands, SqlType.BOOLEAN))
            : null;
  }

  /// `decisive` if the operator gives that for some element, or else NULL if it gives NULL for
  /// some.
  @Nullable Boolean decide(boolean decisive, @Nullable Datum value, @Nullable Bytes array) {
    if (array == null) {
      return null;
    }
    PackedList elements = PackedList.of(array);
    if (elements.size() == 0) {
      return !decisive;
    }
    Results results =
        kernel == null
            ? index -> compare(value, elements, index)
            : computed(kernel, value, elements);
    boolean sawNull = false;
    for (int index = 0; index < elements.size(); index++) {
      Boolean result = results.get(index);
      if (result == null) {
        sawNull = true;
      } else if (result == decisive) {
        return decisive;
      }
    }
    return sawNull ? null : Boolean.valueOf(!decisive);
  }

  private @Nullable Boolean compare(@Nullable Datum value, PackedList elements, int index) {
    Datum element = elements.value(elementType.kind(), index);
    if (value == null || element == null) {
      return null;
    }
    return requireNonNull(comparison)
        .holdsFor(ValueOrder.compare(elementType.kind(), value, element));
  }

  private Results computed(
      Function<Batch, Vector> operator, @Nullable Datum value, PackedList elements) {
    var values = new VectorBuilder(valueType, 1);
    values.append(value);
    // Every row is the one value, whose bytes are not copied.
    Vector repeated =
        new VectorBuffer().pick(values.build(), Rows.of(new int[elements.size()], elements.size()));
    var truths =
        (FixedVector)
            operator.apply(
                new Batch(
                    elements.size(), List.of(repeated, Elements.toVector(elementType, elements))));
    return index -> truths.isNull(index) ? null : Boolean.valueOf(truths.values()[index] != 0);
  }
}
