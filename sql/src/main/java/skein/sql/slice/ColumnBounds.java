package skein.sql.slice;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.sql.expression.Conditions;
import skein.sql.expression.Conditions.Choice;
import skein.sql.varying.Trace;
import skein.sql.varying.Varying;

/// What conditions say of one column, in terms that an index can search: either a list of values,
/// or the ends of a range, which are included whether or not the conditions include them.
///
/// @param conditions those that gave the bounds; empty if there are none
record ColumnBounds(
    List<Expr> conditions, List<Datum> values, @Nullable Datum low, @Nullable Datum high) {
  static final ColumnBounds NONE = new ColumnBounds(List.of(), List.of(), null, null);

  private static final CharMatcher PATTERN_SYNTAX = CharMatcher.anyOf("%_\\");

  static ColumnBounds of(int column, List<Expr> conditions, Trace trace) {
    ColumnBounds best = NONE;
    for (Expr condition : conditions) {
      best = best.and(of(column, condition, trace));
    }
    return best;
  }

  private static ColumnBounds of(int column, Expr condition, Trace trace) {
    List<Expr> source = List.of(condition);
    Choice choice = Conditions.choice(condition);
    if (choice != null && choice.column().index() == column) {
      return new ColumnBounds(source, choice.values(), null, null);
    }
    List<Expr> operands = condition.operands();
    if (operands.size() != 2
        || !(operands.getFirst() instanceof Expr.Input input && input.index() == column)
        || !(operands.getLast() instanceof Expr.Constant(Datum value, _))
        || value == null) {
      return NONE;
    }
    return switch (condition) {
      case Expr.Compare compare ->
          switch (compare.comparison()) {
            case EQUAL, NOT_DISTINCT -> new ColumnBounds(source, List.of(value), null, null);
            case LESS, LESS_OR_EQUAL -> new ColumnBounds(source, List.of(), null, value);
            case GREATER, GREATER_OR_EQUAL -> new ColumnBounds(source, List.of(), value, null);
            case NOT_EQUAL -> NONE;
          };
      case Expr.Call call when input.type().kind() == TypeKind.TEXT ->
          switch (FunctionCatalog.overload(call.function()).name()) {
            case "~~" -> startingWith(trace.meaning(value).map(ColumnBounds::head), source, trace);
            case "^@", "starts_with" -> startingWith(trace.meaning(value), source, trace);
            default -> NONE;
          };
      default -> NONE;
    };
  }

  /// What all texts that match a LIKE pattern start with.
  private static Datum head(Datum pattern) {
    String text = pattern.toString();
    int end = PATTERN_SYNTAX.indexIn(text);
    return end < 0 ? pattern : Datum.of(text.substring(0, end));
  }

  private static ColumnBounds startingWith(Varying<Datum> head, List<Expr> source, Trace trace) {
    if (head.test(Bytes.EMPTY::equals)) {
      return NONE;
    }
    return new ColumnBounds(
        source,
        List.of(),
        trace.standIn(head, SqlType.TEXT),
        trace.standIn(head.map(ColumnBounds::afterAllThatStartWith), SqlType.TEXT));
  }

  /// No byte of UTF-8 is 0xFF.
  private static Datum afterAllThatStartWith(Datum head) {
    Bytes bytes = (Bytes) head;
    byte[] after = Arrays.copyOf(bytes.toArray(), bytes.length() + 1);
    after[bytes.length()] = (byte) 0xFF;
    return Bytes.of(after);
  }

  /// Of two ends on one side the first is kept: comparing them would tie a plan to their values.
  private ColumnBounds and(ColumnBounds other) {
    if (!other.values.isEmpty()) {
      return values.isEmpty() || other.values.size() < values.size() ? other : this;
    }
    boolean adds = (low == null && other.low != null) || (high == null && other.high != null);
    if (!values.isEmpty() || !adds) {
      return this;
    }
    return new ColumnBounds(
        Stream.concat(conditions.stream(), other.conditions.stream()).toList(),
        List.of(),
        low == null ? other.low : low,
        high == null ? other.high : high);
  }
}
