package skein.engine.function;

import static java.util.Objects.requireNonNull;
import static skein.engine.function.Failure.NEVER;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ElementSet;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.core.value.ValueOrder;

/// Looking for values in arrays.
public final class ArraySearches {
  /// The name of the function behind `value = ANY (array)`.
  public static final String EQUALS_ANY = "equals_any";

  /// The ids of the functions behind ANY and ALL with other operators. The first argument is the
  /// name of an [Expr.Comparison] or the id of an operator, and the other two have its types.
  public static final String ANY = "_any(text,any,any)";

  public static final String ALL = "_all(text,any,any)";

  private static final String POSITION =
      "`array_position(array, value, start)`: the first subscript of the value, which may be NULL.";

  private ArraySearches() {}

  /// Searches a call's arrays. One that is a constant is hashed once.
  public static final class Search implements CallState {
    private final TypeKind kind;
    private final @Nullable ElementSet[] constants;

    public Search(CallSite site) {
      kind = ArrayFunctions.elementKind(site);
      constants = new ElementSet[site.constants().size()];
      for (int argument = 0; argument < constants.length; argument++) {
        if (site.argumentTypes().get(argument).kind().isArray()
            && site.constants().get(argument) instanceof Bytes array) {
          constants[argument] = new ElementSet(kind, PackedList.of(array), Integer.MAX_VALUE);
        }
      }
    }

    private ElementSet in(int argument, Bytes array, int searches) {
      ElementSet constant = constants[argument];
      return constant != null ? constant : new ElementSet(kind, PackedList.of(array), searches);
    }

    /// Whether, for some element of `sought`, being in the argument `array` is `isFound`.
    private boolean some(Bytes sought, boolean isFound, int argument, Bytes array) {
      PackedList elements = PackedList.of(sought);
      ElementSet set = in(argument, array, elements.size());
      for (int index = 0; index < elements.size(); index++) {
        if (set.contains(elements.value(kind, index)) == isFound) {
          return true;
        }
      }
      return false;
    }
  }

  @SqlFunction(
      value = EQUALS_ANY + "(anyelement, anyarray) -> boolean",
      acceptsNulls = true,
      fails = NEVER)
  public static @Nullable Boolean equalsAny(
      Search search, @Nullable Datum value, @Nullable Bytes array) {
    if (array == null) {
      return null;
    }
    ElementSet set = search.in(1, array, 1);
    if (set.contains(value)) {
      return true;
    }
    boolean isUnknown = value == null ? PackedList.of(array).size() > 0 : set.hasNull();
    return isUnknown ? null : Boolean.FALSE;
  }

  @SqlFunction(value = "_any(text, any, any) -> boolean", acceptsNulls = true)
  public static @Nullable Boolean any(
      ElementTest test, Bytes operator, @Nullable Datum value, @Nullable Bytes array) {
    return test.decide(true, value, array);
  }

  @SqlFunction(value = "_all(text, any, any) -> boolean", acceptsNulls = true)
  public static @Nullable Boolean all(
      ElementTest test, Bytes operator, @Nullable Datum value, @Nullable Bytes array) {
    return test.decide(false, value, array);
  }

  @SqlFunction(
      value = "anyarray @> anyarray -> boolean",
      fails = NEVER,
      doc = "Whether the first has every element of the second.")
  public static boolean contains(Search search, Bytes whole, Bytes part) {
    return !search.some(part, false, 0, whole);
  }

  @SqlFunction(
      value = "anyarray <@ anyarray -> boolean",
      fails = NEVER,
      doc = "Whether the second has every element of the first.")
  public static boolean isContained(Search search, Bytes part, Bytes whole) {
    return !search.some(part, false, 1, whole);
  }

  @SqlFunction(
      value = "anyarray && anyarray -> boolean",
      fails = NEVER,
      doc = "Whether they share an element.")
  public static boolean overlaps(Search search, Bytes left, Bytes right) {
    return search.constants[0] != null
        ? search.some(right, true, 0, left)
        : search.some(left, true, 1, right);
  }

  @SqlFunction(
      value = "array_position(anyarray, anyelement, integer) -> integer",
      acceptsNulls = true,
      doc = POSITION)
  public static @Nullable Long positionFrom(
      CallSite site, @Nullable Bytes array, @Nullable Datum value, @Nullable Long start) {
    if (array == null) {
      return null;
    }
    if (start == null) {
      throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "initial position must not be null");
    }
    int index =
        PackedList.of(array)
            .indexOf(ArrayFunctions.elementKind(site), value, (int) Math.max(start, 1) - 1);
    return index < 0 ? null : Long.valueOf(index + 1L);
  }

  @SqlFunction(
      value = "array_position(anyarray, anyelement) -> integer",
      acceptsNulls = true,
      fails = NEVER,
      doc = POSITION)
  public static @Nullable Long position(
      CallSite site, @Nullable Bytes array, @Nullable Datum value) {
    return positionFrom(site, array, value, 1L);
  }

  @SqlFunction(
      value = "array_positions(anyarray, anyelement) -> integer[]",
      acceptsNulls = true,
      fails = NEVER,
      doc = "All subscripts of a value.")
  public static @Nullable Bytes positions(
      CallSite site, @Nullable Bytes array, @Nullable Datum value) {
    if (array == null) {
      return null;
    }
    var subscripts = new ListBuilder();
    for (Long found = position(site, array, value);
        found != null;
        found = positionFrom(site, array, value, found + 1)) {
      subscripts.add(Datum.of(found));
    }
    return subscripts.build();
  }

  @SqlFunction(
      value = "array_remove(anyarray, anyelement) -> anyarray",
      acceptsNulls = true,
      fails = NEVER,
      doc = "Without the elements that equal a value, which may be NULL.")
  public static @Nullable Bytes remove(
      CallSite site, @Nullable Bytes array, @Nullable Datum value) {
    return substitute(site, array, value, _ -> {});
  }

  @SqlFunction(
      value = "array_replace(anyarray, anyelement, anyelement) -> anyarray",
      acceptsNulls = true,
      doc = "With the second value in place of each element that equals the first.")
  public static @Nullable Bytes replace(
      CallSite site, @Nullable Bytes array, @Nullable Datum value, @Nullable Datum replacement) {
    return substitute(site, array, value, result -> result.add(replacement));
  }

  private static @Nullable Bytes substitute(
      CallSite site,
      @Nullable Bytes array,
      @Nullable Datum value,
      Consumer<ListBuilder> substitution) {
    if (array == null) {
      return null;
    }
    TypeKind kind = ArrayFunctions.elementKind(site);
    PackedList elements = PackedList.of(array);
    var result = new ListBuilder();
    int copied = 0;
    for (int found = elements.indexOf(kind, value, 0);
        found >= 0;
        found = elements.indexOf(kind, value, copied)) {
      result.add(elements, copied, found);
      substitution.accept(result);
      copied = found + 1;
    }
    result.add(elements, copied, elements.size());
    return result.build();
  }

  @SqlFunction(
      value = "width_bucket(anyelement, anyarray) -> integer",
      doc = "How many of the sorted thresholds are at or below the value.")
  public static long bucket(CallSite site, Datum value, Bytes array) {
    TypeKind kind = ArrayFunctions.elementKind(site);
    PackedList thresholds = PackedList.of(array);
    if (thresholds.hasNull()) {
      throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "thresholds array must not contain NULLs");
    }
    int low = 0;
    int high = thresholds.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ValueOrder.compare(kind, value, requireNonNull(thresholds.value(kind, middle))) < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
