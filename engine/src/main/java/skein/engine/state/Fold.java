package skein.engine.state;

import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.AggregateCall;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ValueOrder;
import skein.engine.time.Intervals;

/// How values are folded into a word of state. Each word is stored XOR its fold's identity, so that
/// a new group's state is all zeros.
public enum Fold {
  /// Has no value of its own: the answer is the rows that were not skipped.
  COUNT("", 0),
  SUM_BIGINT("sumBigint", 0),
  SUM_FLOAT("sumFloat", 0),
  SUM_NUMERIC("sumNumeric", 0),
  SUM_INTERVAL("", 0),
  MIN("min", Long.MAX_VALUE),
  MAX("max", Long.MIN_VALUE),
  BIT_AND("bitAnd", -1),
  BIT_OR("bitOr", 0),
  BIT_XOR("bitXor", 0);

  private final String method;
  private final long identity;

  Fold(String method, long identity) {
    this.method = method;
    this.identity = identity;
  }

  static Fold of(AggregateCall call) {
    return switch (call.kind()) {
      case COUNT -> COUNT;
      case SUM_OF_COUNTS -> SUM_BIGINT;
      case SUM ->
          switch (call.type().kind()) {
            case REAL, DOUBLE -> SUM_FLOAT;
            case NUMERIC -> SUM_NUMERIC;
            case INTERVAL -> SUM_INTERVAL;
            default -> SUM_BIGINT;
          };
      case MIN -> MIN;
      case MAX, ANY_VALUE -> MAX;
      case BIT_AND -> BIT_AND;
      case BIT_OR -> BIT_OR;
      case BIT_XOR -> BIT_XOR;
      default -> throw new IllegalArgumentException(call.kind() + " is not folded into a word");
    };
  }

  /// The name of the static method here that kernels call for a long or a double.
  public String method() {
    return method;
  }

  long valueOf(long word) {
    return word ^ identity;
  }

  /// Folds in another group's word, for all folds but [#SUM_NUMERIC].
  void merge(long[] words, int at, long word) {
    switch (this) {
      case SUM_FLOAT -> sumFloat(words, at, Double.longBitsToDouble(word));
      case MIN -> min(words, at, valueOf(word));
      case MAX -> max(words, at, valueOf(word));
      case BIT_AND, BIT_OR -> words[at] |= word;
      case BIT_XOR -> bitXor(words, at, word);
      case COUNT, SUM_BIGINT, SUM_NUMERIC, SUM_INTERVAL -> sumBigint(words, at, word);
    }
  }

  /// Folds two values that do not fit a word.
  Datum combine(TypeKind kind, Datum left, Datum right) {
    return switch (this) {
      case MIN -> ValueOrder.compare(kind, left, right) <= 0 ? left : right;
      case MAX -> ValueOrder.compare(kind, left, right) >= 0 ? left : right;
      case SUM_INTERVAL ->
          Intervals.add(Interval.of((Int128) left), Interval.of((Int128) right)).toBits();
      default -> throw new IllegalStateException(this + " takes no objects");
    };
  }

  public static void sumBigint(long[] words, int at, long value) {
    long sum = words[at] + value;
    if (overflowed(words[at], value, sum)) {
      throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "bigint out of range");
    }
    words[at] = sum;
  }

  public static void sumFloat(long[] words, int at, double value) {
    double before = Double.longBitsToDouble(words[at]);
    double sum = before + value;
    if (Double.isInfinite(sum) && Double.isFinite(before) && Double.isFinite(value)) {
      throw floatOverflow();
    }
    words[at] = Double.doubleToRawLongBits(sum);
  }

  public static void min(long[] words, int at, long value) {
    words[at] = Math.min(words[at] ^ Long.MAX_VALUE, value) ^ Long.MAX_VALUE;
  }

  public static void min(long[] words, int at, double value) {
    min(words, at, flipNegative(Double.doubleToLongBits(value)));
  }

  public static void max(long[] words, int at, long value) {
    words[at] = Math.max(words[at] ^ Long.MIN_VALUE, value) ^ Long.MIN_VALUE;
  }

  public static void max(long[] words, int at, double value) {
    max(words, at, flipNegative(Double.doubleToLongBits(value)));
  }

  public static void bitAnd(long[] words, int at, long value) {
    words[at] |= ~value;
  }

  public static void bitOr(long[] words, int at, long value) {
    words[at] |= value;
  }

  public static void bitXor(long[] words, int at, long value) {
    words[at] ^= value;
  }

  /// Makes the bits of doubles order as longs, and undoes that.
  public static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  static boolean overflowed(long left, long right, long sum) {
    return ((left ^ sum) & (right ^ sum)) < 0;
  }

  static SqlError floatOverflow() {
    return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
  }
}
