package skein.engine.function;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;

/// Something made from a text argument, such as a compiled pattern. It is made again only when the
/// argument changes, and a constant argument is never even compared.
final class Prepared<T> {
  private final boolean isConstant;
  private final Function<Bytes, T> preparation;
  private Bytes source = Bytes.EMPTY;
  private @Nullable T value;

  Prepared(CallSite site, int argument, Function<Bytes, T> preparation) {
    this.isConstant = argument >= site.constants().size() || site.constants().get(argument) != null;
    this.preparation = preparation;
  }

  T from(Bytes argument) {
    return isConstant && value != null ? value : refreshed(argument);
  }

  private T refreshed(Bytes argument) {
    if (value == null || !argument.equals(source)) {
      // The argument's array may be reused for the next batch.
      Bytes copy = Bytes.of(argument.toArray());
      value = preparation.apply(copy);
      source = copy;
    }
    return value;
  }
}
