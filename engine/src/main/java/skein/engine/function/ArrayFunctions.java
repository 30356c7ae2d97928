package skein.engine.function;

import static java.util.Objects.requireNonNull;
import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.VOLATILE;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.core.value.ValueOrder;

/// Making arrays, measuring them and taking them apart. An array has one dimension, and its
/// subscripts start at 1.
public final class ArrayFunctions {
  /// The names of the functions behind `ARRAY[…]`, `a[i]` and `a[i:j]`, and behind assignments to
  /// those.
  public static final String CONSTRUCTOR = "array_of";

  public static final String ELEMENT = "array_element";
  public static final String SLICE = "array_slice";
  public static final String ASSIGN_ELEMENT = "array_set_element";
  public static final String ASSIGN_SLICE = "array_set_slice";

  /// The id of a set-returning function whose only row is its argument.
  public static final String ONE_ROW = "_one_row(any)";

  private static final String FILL = "So many copies of a value: `array_fill(7, ARRAY[3])`.";
  private static final String SUBSCRIPTS =
      "`generate_subscripts(array, 1, reverse)`: a row for each subscript.";
  private static final String SORT =
      "`array_sort(array, descending, nulls_first)`: the elements in order.";

  private ArrayFunctions() {}

  static TypeKind elementKind(CallSite site) {
    return site.argumentTypes().getFirst().kind().element();
  }

  @SqlFunction(
      value = {CONSTRUCTOR + "(anyelement...) -> anyarray", "_one_row(any...) -> bytea"},
      acceptsNulls = true,
      fails = NEVER)
  public static Bytes construct(@Nullable Datum[] elements) {
    return ListBuilder.of(Arrays.asList(elements));
  }

  @SqlFunction(value = ELEMENT + "(anyarray, integer) -> anyelement", fails = NEVER)
  public static @Nullable Datum element(CallSite site, Bytes array, long subscript) {
    PackedList elements = PackedList.of(array);
    return subscript < 1 || subscript > elements.size()
        ? null
        : elements.value(site.resultType().kind(), (int) subscript - 1);
  }

  @SqlFunction(value = SLICE + "(anyarray, integer, integer) -> anyarray", fails = NEVER)
  public static Bytes slice(Bytes array, long first, long last) {
    PackedList elements = PackedList.of(array);
    var result = new ListBuilder();
    result.add(elements, (int) Math.max(first, 1) - 1, (int) Math.min(last, elements.size()));
    return result.build();
  }

  @SqlFunction(
      value = ASSIGN_ELEMENT + "(anyarray, integer, anyelement) -> anyarray",
      acceptsNulls = true)
  public static Bytes setElement(
      @Nullable Bytes array, @Nullable Long subscript, @Nullable Datum value) {
    return requireNonNull(setSlice(array, subscript, subscript, construct(new Datum[] {value})));
  }

  @SqlFunction(
      value = ASSIGN_SLICE + "(anyarray, integer, integer, anyarray) -> anyarray",
      acceptsNulls = true)
  public static @Nullable Bytes setSlice(
      @Nullable Bytes array, @Nullable Long first, @Nullable Long last, @Nullable Bytes values) {
    if (first == null || last == null) {
      throw SqlError.of(
          SqlState.NULL_VALUE_NOT_ALLOWED, "array subscript in assignment must not be null");
    }
    if (values == null) {
      return array;
    }
    PackedList old = orEmpty(array);
    PackedList source = PackedList.of(values);
    if (last < first) {
      throw subscriptError("upper bound cannot be less than lower bound");
    }
    if (last - first >= source.size()) {
      throw subscriptError("source array too small");
    }
    if (first < 1 || (first > 1 && old.size() == 0)) {
      throw PackedList.otherLowerBound();
    }
    ListBuilder.checkSize(last);
    var result = new ListBuilder();
    result.add(old, 0, Math.min(old.size(), first.intValue() - 1));
    while (result.size() < first - 1) {
      result.add(null);
    }
    result.add(source, 0, (int) (last - first + 1));
    result.add(old, last.intValue(), old.size());
    return result.build();
  }

  @SqlFunction(
      value = "cardinality(anyarray) -> integer",
      fails = NEVER,
      doc = "The number of elements.")
  public static long cardinality(Bytes array) {
    return PackedList.of(array).size();
  }

  @SqlFunction(
      value = {
        "array_length(anyarray, integer) -> integer",
        "array_upper(anyarray, integer) -> integer"
      },
      fails = NEVER,
      doc = "The length of dimension 1; NULL for an empty array or another dimension.")
  public static @Nullable Long length(Bytes array, long dimension) {
    long size = cardinality(array);
    return dimension == 1 && size > 0 ? Long.valueOf(size) : null;
  }

  @SqlFunction(
      value = "array_lower(anyarray, integer) -> integer",
      fails = NEVER,
      doc = "The first subscript, which is 1; NULL for an empty array or another dimension.")
  public static @Nullable Long lower(Bytes array, long dimension) {
    return length(array, dimension) == null ? null : Long.valueOf(1);
  }

  @SqlFunction(
      value = "array_ndims(anyarray) -> integer",
      fails = NEVER,
      doc = "The number of dimensions, which is 1; NULL for an empty array.")
  public static @Nullable Long dimensionCount(Bytes array) {
    return lower(array, 1);
  }

  @SqlFunction(
      value = "array_dims(anyarray) -> text",
      fails = NEVER,
      doc = "The bounds, such as `[1:3]`.")
  public static @Nullable String dimensions(Bytes array) {
    return cardinality(array) == 0 ? null : "[1:" + cardinality(array) + "]";
  }

  @SqlFunction(
      value = {"anyarray || anyarray -> anyarray", "array_cat(anyarray, anyarray) -> anyarray"},
      acceptsNulls = true,
      doc = "The elements of both. A NULL array counts as empty, unless both are.")
  public static @Nullable Bytes concatenate(@Nullable Bytes left, @Nullable Bytes right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    var result = new ListBuilder();
    result.addAll(PackedList.of(left));
    result.addAll(PackedList.of(right));
    return result.build();
  }

  @SqlFunction(
      value = {
        "anyarray || anyelement -> anyarray",
        "array_append(anyarray, anyelement) -> anyarray"
      },
      acceptsNulls = true,
      doc = "With one more element at the end.")
  public static Bytes append(@Nullable Bytes array, @Nullable Datum element) {
    var result = new ListBuilder();
    result.addAll(orEmpty(array));
    result.add(element);
    return result.build();
  }

  @SqlFunction(
      value = {
        "anyelement || anyarray -> anyarray",
        "array_prepend(anyelement, anyarray) -> anyarray"
      },
      acceptsNulls = true,
      doc = "With one more element at the start.")
  public static Bytes prepend(@Nullable Datum element, @Nullable Bytes array) {
    var result = new ListBuilder();
    result.add(element);
    result.addAll(orEmpty(array));
    return result.build();
  }

  @SqlFunction(
      value = "array_fill(anyelement, integer[]) -> anyarray",
      acceptsNulls = true,
      doc = FILL)
  public static Bytes fill(@Nullable Datum element, @Nullable Bytes lengths) {
    long length = onlyDimension(lengths, 0);
    ListBuilder.checkSize(length < 0 ? Long.MAX_VALUE : length);
    return ListBuilder.of(Collections.<@Nullable Datum>nCopies((int) length, element));
  }

  @SqlFunction(
      value = "array_fill(anyelement, integer[], integer[]) -> anyarray",
      acceptsNulls = true,
      doc = FILL)
  public static Bytes fillFrom(
      @Nullable Datum element, @Nullable Bytes lengths, @Nullable Bytes starts) {
    if (onlyDimension(starts, 1) != 1) {
      throw PackedList.otherLowerBound();
    }
    return fill(element, lengths);
  }

  private static long onlyDimension(@Nullable Bytes array, long ifNone) {
    if (array == null || PackedList.of(array).hasNull()) {
      throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "dimension values cannot be null");
    }
    PackedList values = PackedList.of(array);
    if (values.size() > 1) {
      throw PackedList.severalDimensions();
    }
    return values.size() == 0 ? ifNone : values.integer(0).low();
  }

  @SqlFunction(
      value = "trim_array(anyarray, integer) -> anyarray",
      doc = "Without the last n elements.")
  public static Bytes trim(Bytes array, long count) {
    long size = cardinality(array);
    if (count < 0 || count > size) {
      throw subscriptError("number of elements to trim must be between 0 and " + size);
    }
    return slice(array, 1, size - count);
  }

  @SqlFunction(
      value = "array_reverse(anyarray) -> anyarray",
      fails = NEVER,
      doc = "The last element first.")
  public static Bytes reverse(Bytes array) {
    return ListBuilder.of(PackedList.of(array).values(TypeKind.BYTEA).reversed());
  }

  @SqlFunction(
      value = "array_sort(anyarray, boolean, boolean) -> anyarray",
      fails = NEVER,
      doc = SORT)
  public static Bytes sortWithNulls(
      CallSite site, Bytes array, boolean descending, boolean nullsFirst) {
    TypeKind kind = elementKind(site);
    Comparator<Datum> order =
        (left, right) ->
            ValueOrder.compare(kind, descending ? right : left, descending ? left : right);
    List<@Nullable Datum> elements = PackedList.of(array).values(kind);
    elements.sort(nullsFirst ? Comparator.nullsFirst(order) : Comparator.nullsLast(order));
    return ListBuilder.of(elements);
  }

  @SqlFunction(value = "array_sort(anyarray, boolean) -> anyarray", fails = NEVER, doc = SORT)
  public static Bytes sortInDirection(CallSite site, Bytes array, boolean descending) {
    return sortWithNulls(site, array, descending, descending);
  }

  @SqlFunction(value = "array_sort(anyarray) -> anyarray", fails = NEVER, doc = SORT)
  public static Bytes sort(CallSite site, Bytes array) {
    return sortInDirection(site, array, false);
  }

  @SqlFunction(
      value = "array_shuffle(anyarray) -> anyarray",
      volatility = VOLATILE,
      fails = NEVER,
      doc = "The elements in a random order.")
  public static Bytes shuffle(Bytes array) {
    List<@Nullable Datum> elements = PackedList.of(array).values(TypeKind.BYTEA);
    Collections.shuffle(elements, ThreadLocalRandom.current());
    return ListBuilder.of(elements);
  }

  @SqlFunction(
      value = "array_sample(anyarray, integer) -> anyarray",
      volatility = VOLATILE,
      doc = "So many elements, picked at random.")
  public static Bytes sample(Bytes array, long count) {
    if (count < 0 || count > cardinality(array)) {
      throw Errors.invalidParameter("sample size must be between 0 and " + cardinality(array));
    }
    return slice(shuffle(array), 1, count);
  }

  @SqlFunction(
      value = "unnest(anyarray) -> setof anyelement",
      fails = NEVER,
      doc = "A row for each element.")
  public static Bytes unnest(Bytes array) {
    return array;
  }

  @SqlFunction(
      value = "generate_subscripts(anyarray, integer, boolean) -> setof integer",
      fails = NEVER,
      doc = SUBSCRIPTS)
  public static Bytes subscriptsInDirection(Bytes array, long dimension, boolean isReversed) {
    long size = dimension == 1 ? cardinality(array) : 0;
    var subscripts = new ListBuilder();
    for (long index = 0; index < size; index++) {
      subscripts.add(Datum.of(isReversed ? size - index : index + 1));
    }
    return subscripts.build();
  }

  @SqlFunction(
      value = "generate_subscripts(anyarray, integer) -> setof integer",
      fails = NEVER,
      doc = SUBSCRIPTS)
  public static Bytes subscripts(Bytes array, long dimension) {
    return subscriptsInDirection(array, dimension, false);
  }

  private static PackedList orEmpty(@Nullable Bytes array) {
    return PackedList.of(array == null ? PackedList.EMPTY : array);
  }

  private static SqlError subscriptError(String message) {
    return SqlError.of(SqlState.ARRAY_SUBSCRIPT_ERROR, "%s", message);
  }
}
