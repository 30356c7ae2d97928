package skein.core.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A function over the rows of a [PlanNode.Window]'s partition. Its arguments are input columns.
///
/// @param aggregate for [Kind#AGGREGATE]; it takes the arguments
public record WindowCall(
    Kind kind,
    AggregateCall.@Nullable Kind aggregate,
    List<Integer> arguments,
    Frame frame,
    SqlType type) {
  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    /// Of a value, an offset and a default.
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE,
    AGGREGATE
  }

  /// The rows that an aggregate, or a function that picks the first, last or nth, looks at.
  public record Frame(Bound start, Bound end, Exclusion exclusion) {
    public static final Frame DEFAULT =
        new Frame(new Bound.Unbounded(), new Bound.Groups(0), Exclusion.NO_OTHERS);

    /// The frame that has, under any order, the rows that this one has when all rows are peers.
    public Frame amongPeers() {
      return new Frame(
          start instanceof Bound.Rows ? start : new Bound.Unbounded(),
          end instanceof Bound.Rows ? end : new Bound.Unbounded(),
          exclusion);
    }
  }

  /// An end of a frame. A negative offset precedes the current row.
  public sealed interface Bound {
    record Unbounded() implements Bound {}

    record Rows(long offset) implements Bound {}

    /// Counts groups of peers, which are rows that the order does not tell apart.
    record Groups(long offset) implements Bound {}

    /// Where the column `key`, which is in the window's order, passes the current row's `limit`.
    record Range(int key, int limit) implements Bound {}
  }

  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  public static WindowCall ranking(Kind kind) {
    return new WindowCall(kind, null, List.of(), Frame.DEFAULT, SqlType.BIGINT);
  }

  /// The call of a [Kind#AGGREGATE], over an input with the given types.
  public AggregateCall asAggregate(List<SqlType> types) {
    List<Expr> inputs =
        arguments.stream().<Expr>map(column -> new Expr.Input(column, types.get(column))).toList();
    return new AggregateCall(requireNonNull(aggregate), inputs, List.of(), false, type);
  }

  /// All the columns that it reads.
  public List<Integer> columns() {
    var columns = new ArrayList<>(arguments);
    for (Bound bound : List.of(frame.start(), frame.end())) {
      if (bound instanceof Bound.Range(int key, int limit)) {
        columns.addAll(List.of(key, limit));
      }
    }
    return columns;
  }

  public WindowCall renumbered(IntUnaryOperator column) {
    UnaryOperator<Bound> moved =
        bound ->
            bound instanceof Bound.Range(int key, int limit)
                ? new Bound.Range(column.applyAsInt(key), column.applyAsInt(limit))
                : bound;
    return new WindowCall(
        kind,
        aggregate,
        arguments.stream().map(column::applyAsInt).toList(),
        new Frame(moved.apply(frame.start()), moved.apply(frame.end()), frame.exclusion()),
        type);
  }

  /// Whether a row's value can depend on the order in which peers happen to come.
  public boolean tellsPeersApart() {
    return switch (kind) {
      case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
      case ROW_NUMBER, NTILE, LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> true;
      case AGGREGATE ->
          frame.start() instanceof Bound.Rows
              || frame.end() instanceof Bound.Rows
              || requireNonNull(aggregate).dependsOnOrder(type);
    };
  }
}
