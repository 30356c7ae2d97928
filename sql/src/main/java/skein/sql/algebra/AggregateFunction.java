package skein.sql.algebra;

import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.PackedList;

/// SQL's aggregate functions, with PostgreSQL's signatures. The reference in `docs/aggregates.md`
/// is generated from them.
public enum AggregateFunction {
  COUNT(
      "The values that are not NULL. `count(*)` counts rows, and `count(DISTINCT (a, b))` combinations.",
      "any -> bigint"),
  SUM(
      "The sum.",
      "smallint -> bigint; integer -> bigint; bigint -> numeric; numeric -> numeric; real -> real; double -> double; interval -> interval"),
  AVG(
      "The mean.",
      "smallint -> numeric; integer -> numeric; bigint -> numeric; numeric -> numeric; double -> double; interval -> interval"),
  MIN("The least value.", "any -> any"),
  MAX("The greatest value.", "any -> any"),
  BOOL_AND("Whether all are true.", "boolean -> boolean"),
  EVERY("As `bool_and`.", "boolean -> boolean"),
  BOOL_OR("Whether any is true.", "boolean -> boolean"),
  BIT_AND("Bitwise and.", Shared.BITS),
  BIT_OR("Bitwise or.", Shared.BITS),
  BIT_XOR("Bitwise exclusive or.", Shared.BITS),
  ANY_VALUE("One of the values.", "any -> any"),
  STRING_AGG(
      "`string_agg(value, delimiter)`: the values, with a delimiter before each but the first.",
      "text, text -> text; bytea, bytea -> bytea"),
  ARRAY_AGG("The values, with the NULLs among them.", "any -> any[]"),
  JSONB_AGG("A JSON array of the values or rows, with the NULLs among them.", "any -> jsonb"),
  JSON_AGG("Likewise, as json.", "any -> json"),
  JSONB_OBJECT_AGG(
      "`jsonb_object_agg(key, value)`: a JSON object. Of equal keys the last wins.",
      "any, any -> jsonb"),
  JSON_OBJECT_AGG("Likewise, as json, which keeps them all.", "any, any -> json"),
  VAR_SAMP("The variance of a sample.", Shared.SPREAD),
  VARIANCE("As `var_samp`.", Shared.SPREAD),
  VAR_POP("The variance of a population.", Shared.SPREAD),
  STDDEV_SAMP("The standard deviation of a sample.", Shared.SPREAD),
  STDDEV("As `stddev_samp`.", Shared.SPREAD),
  STDDEV_POP("The standard deviation of a population.", Shared.SPREAD),
  CORR("The correlation coefficient.", Shared.PAIRS),
  COVAR_SAMP("The covariance of a sample.", Shared.PAIRS),
  COVAR_POP("The covariance of a population.", Shared.PAIRS),
  REGR_SLOPE("`regr_slope(y, x)`: the slope of the least-squares line.", Shared.PAIRS),
  REGR_INTERCEPT("That line's y where x is 0.", Shared.PAIRS),
  REGR_R2("The square of the correlation coefficient.", Shared.PAIRS),
  REGR_COUNT("The rows in which neither is NULL.", "double, double -> bigint"),
  REGR_AVGX("The mean of x in those rows.", Shared.PAIRS),
  REGR_AVGY("The mean of y in those rows.", Shared.PAIRS),
  REGR_SXX("The sum of the squared deviations of x.", Shared.PAIRS),
  REGR_SYY("The sum of the squared deviations of y.", Shared.PAIRS),
  REGR_SXY("The sum of the products of the deviations.", Shared.PAIRS),
  PERCENTILE_CONT(
      "The value at a fraction of the order, interpolated between rows.",
      "double ORDER BY double -> double; double ORDER BY interval -> interval; double[] ORDER BY double -> double[]; double[] ORDER BY interval -> interval[]"),
  PERCENTILE_DISC(
      "The first value at or past a fraction of the order.",
      "double ORDER BY any -> any; double[] ORDER BY any -> any[]"),
  MEDIAN("`percentile_cont(0.5)` of the values.", "double -> double; interval -> interval"),
  MODE("The first of the most frequent values.", " ORDER BY any -> any"),
  RANK("The rank that a row of the arguments would have in the order.", Shared.RANKS),
  DENSE_RANK("Likewise, without gaps.", Shared.RANKS),
  PERCENT_RANK("The share of the rows that would precede such a row.", Shared.SHARES),
  CUME_DIST(
      "The share of the rows, with such a row among them, that would not follow it.",
      Shared.SHARES),
  FIRST("`first(value, key)`: the value, even if NULL, at the least key.", "any, any -> any"),
  LAST("`last(value, key)`: the value, even if NULL, at the greatest key.", "any, any -> any"),
  APPROX_COUNT_DISTINCT(
      "The distinct values: exact up to 256, and then with a standard error of 1.2%.",
      "any -> bigint");

  /// The type of a parameter that takes any, and of a result that is like the first aggregated
  /// argument.
  public static final String ANY = "any";

  private static final Map<String, AggregateFunction> BY_NAME =
      Arrays.stream(values()).collect(Collectors.toMap(AggregateFunction::sqlName, each -> each));

  private static final class Shared {
    static final String BITS = "smallint -> smallint; integer -> integer; bigint -> bigint";
    static final String SPREAD = "numeric -> numeric; double -> double";
    static final String PAIRS = "double, double -> double";
    static final String RANKS = "any... ORDER BY any... -> bigint";
    static final String SHARES = "any... ORDER BY any... -> double";
  }

  /// Types are named as in [skein.engine.function.SqlFunction].
  ///
  /// @param direct the parameters before WITHIN GROUP; null if it takes no such clause
  public record Signature(@Nullable List<String> direct, List<String> aggregated, String result) {
    private static Signature parse(String text) {
      List<String> sides = Splitter.on(" -> ").splitToList(text);
      List<List<String>> lists =
          Splitter.on(" ORDER BY ")
              .splitToStream(sides.getFirst())
              .map(Splitter.on(", ").omitEmptyStrings()::splitToList)
              .toList();
      return new Signature(
          lists.size() == 1 ? null : lists.getFirst(), lists.getLast(), sides.getLast());
    }

    /// The aggregated parameters and then the direct ones, as an [Aggregation] has them.
    public List<String> parameters() {
      return direct == null
          ? aggregated
          : Stream.concat(aggregated.stream(), direct.stream()).toList();
    }
  }

  private final String doc;
  private final String signatures;

  /// @param signatures where an argument fits several only after a cast, the first is taken
  AggregateFunction(String doc, String signatures) {
    this.doc = doc;
    this.signatures = signatures;
  }

  /// The function with this lower-case name, if there is one.
  public static @Nullable AggregateFunction named(String name) {
    return BY_NAME.get(name);
  }

  /// The kind that a signature names, or null for [#ANY].
  public static @Nullable TypeKind kind(String type) {
    return type.startsWith(ANY)
        ? null
        : TypeKind.valueOf(type.replace("[]", "_array").toUpperCase(Locale.ROOT));
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String doc() {
    return doc;
  }

  public List<Signature> signatures() {
    return Splitter.on("; ").splitToStream(signatures).map(Signature::parse).toList();
  }

  /// Whether it asks where a row that is not there would stand.
  public boolean isHypothetical() {
    return this == RANK || this == DENSE_RANK || this == PERCENT_RANK || this == CUME_DIST;
  }

  /// Whether its result shows the order of its rows.
  public boolean listsRows() {
    return switch (this) {
      case STRING_AGG, ARRAY_AGG, JSON_AGG, JSONB_AGG, JSON_OBJECT_AGG, JSONB_OBJECT_AGG -> true;
      default -> false;
    };
  }

  /// The result for a group without rows. A function that has one is never NULL.
  public @Nullable Datum ofNoRows() {
    return switch (this) {
      case COUNT, REGR_COUNT, APPROX_COUNT_DISTINCT, PERCENT_RANK -> Datum.of(0);
      case RANK, DENSE_RANK -> Datum.of(1);
      case CUME_DIST -> Datum.of(1.0);
      default -> null;
    };
  }

  /// @param arguments those of an [Aggregation], at least one
  public SqlType resultType(List<SqlType> arguments) {
    SqlType first = arguments.getFirst();
    boolean isPercentile = this == PERCENTILE_CONT || this == PERCENTILE_DISC;
    if (this == ARRAY_AGG || (isPercentile && arguments.get(1).kind().isArray())) {
      if (first.kind().isArray()) {
        throw PackedList.severalDimensions();
      }
      return first.array();
    }
    Signature signature =
        signatures().stream()
            .filter(each -> kind(each.aggregated().getFirst()) == first.kind())
            .findFirst()
            .orElseGet(() -> signatures().getFirst());
    TypeKind kind = kind(signature.result());
    boolean keepsScale = this == SUM || (this == AVG && first.scale() > SqlType.FREE_SCALE);
    if (kind == TypeKind.NUMERIC && keepsScale && !first.equals(SqlType.NUMERIC)) {
      return SqlType.numeric(SqlType.MAX_NUMERIC_DIGITS, first.scale());
    }
    return kind == null ? first : SqlType.of(kind);
  }
}
