package skein.engine.function;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;

/// Every function, operator and cast. Comparisons, CASE, COALESCE and IN are not here: kernels
/// compute them themselves.
public final class FunctionCatalog {
  /// The id of a function from bigint to boolean, for scalar subqueries. It raises 21000 if its
  /// argument, a count of rows, is above 1, and is otherwise true.
  public static final String AT_MOST_ONE_ROW = "at_most_one_row(bigint)";

  static final List<Class<?>> FAMILIES =
      List.of(
          IntegerFunctions.class,
          NumericFunctions.class,
          FloatFunctions.class,
          MathFunctions.class,
          DegreeFunctions.class,
          TextFunctions.class,
          UnicodeFunctions.class,
          PatternFunctions.class,
          RowCountFunctions.class,
          RegexFunctions.class,
          BinaryFunctions.class,
          ByteFunctions.class,
          DateArithmetic.class,
          PeriodFunctions.class,
          DateFieldFunctions.class,
          DateConstructors.class,
          BucketFunctions.class,
          FormatFunctions.class,
          ArrayFunctions.class,
          ArraySearches.class,
          SplitFunctions.class,
          JsonFunctions.class,
          JsonbFunctions.class,
          JsonBuilders.class,
          RowFunctions.class,
          JsonPathFunctions.class,
          NumberCasts.class,
          TextCasts.class,
          DateCasts.class,
          SequenceFunctions.class,
          ConstraintFunctions.class,
          DescriptionFunctions.class,
          GeneralFunctions.class);

  /// Only plans call these, by their ids.
  private static final List<Class<?>> INTERNAL_FAMILIES =
      List.of(SummaryFunctions.class, GapfillFunctions.class);

  private static final Map<String, Overload> BY_ID = new HashMap<>();
  private static final Map<String, List<Overload>> BY_NAME = new TreeMap<>();

  static {
    for (Class<?> family : FAMILIES) {
      new Declarations(family).overloads().forEach(FunctionCatalog::register);
    }
    for (Class<?> family : INTERNAL_FAMILIES) {
      new Declarations(family).overloads().forEach(overload -> BY_ID.put(overload.id(), overload));
    }
    BY_NAME.replaceAll((_, overloads) -> List.copyOf(overloads));
  }

  private FunctionCatalog() {}

  private static void register(Overload overload) {
    checkState(BY_ID.put(overload.id(), overload) == null, "%s is declared twice", overload.id());
    // Only the binder calls a function whose name starts with an underscore.
    if (overload.notation() != Notation.CAST && !overload.name().startsWith("_")) {
      BY_NAME.computeIfAbsent(overload.name(), _ -> new ArrayList<>()).add(overload);
    }
  }

  /// The signatures of a function, by its name in lower case, or of an operator, by its symbol.
  public static List<Overload> overloads(String name) {
    return BY_NAME.getOrDefault(name, List.of());
  }

  /// The names of all functions and the symbols of all operators, sorted.
  public static Set<String> names() {
    return Collections.unmodifiableSet(BY_NAME.keySet());
  }

  /// The function, operator or cast that a plan names.
  public static Overload overload(String id) {
    Overload overload = BY_ID.get(id);
    if (overload == null && id.startsWith(JavaFunctions.ID_PREFIX)) {
      return JavaFunctions.overload(id);
    }
    if (overload == null) {
      throw SqlError.of(SqlState.INTERNAL_ERROR, "a plan calls the unknown function %s", id);
    }
    return overload;
  }

  public static Implementation implementation(String id) {
    return overload(id).implementation();
  }

  /// Whether the call itself, its operands aside, can raise an error for some rows and not others.
  public static boolean canFail(Expr.Call call) {
    List<Expr> operands = call.operands();
    return overload(call.function())
        .canFail(
            operands.stream().map(Expr::type).toList(),
            index -> operands.get(index) instanceof Expr.Constant,
            call.type());
  }

  /// The first context that allows a cast, or null if there is no such cast.
  public static @Nullable CastContext castContext(TypeKind source, TypeKind target) {
    for (CastContext context : CastContext.values()) {
      if (BY_ID.containsKey(Declarations.castId(context, source, target))) {
        return context;
      }
    }
    return null;
  }

  /// The cast to use in `context`, or null if none is allowed there. One call converts the kind and
  /// applies the target's length, precision or scale.
  public static @Nullable Cast cast(SqlType source, SqlType target, CastContext context) {
    for (CastContext declared :
        EnumSet.range(CastContext.IMPLICIT, context).stream().toList().reversed()) {
      Overload function = BY_ID.get(Declarations.castId(declared, source.kind(), target.kind()));
      if (function != null) {
        boolean changesNoBits = CastBounds.changesNoBits(source, target);
        boolean canFail = !changesNoBits && function.canFail(List.of(source), _ -> false, target);
        return new Cast(function, changesNoBits, canFail);
      }
    }
    return null;
  }

  /// The type that a value gets from a cast that names no length, precision or scale. An integer
  /// becomes a numeric of scale 0, and a value of the right kind keeps its type.
  public static SqlType convertedType(SqlType source, TypeKind target) {
    if (source.kind() == target) {
      return source;
    }
    if (source.kind().isArray() && target.isArray()) {
      return convertedType(source.element(), target.element()).array();
    }
    return target == TypeKind.NUMERIC ? NumericTypes.of(source) : SqlType.of(target);
  }

  /// The type that holds the values of two types of one kind.
  public static SqlType widest(SqlType left, SqlType right) {
    if (left.equals(right)) {
      return left;
    }
    if (left.kind().isArray()) {
      return widest(left.element(), right.element()).array();
    }
    return left.kind() == TypeKind.NUMERIC
        ? NumericTypes.common(left, right)
        : SqlType.of(left.kind());
  }
}
