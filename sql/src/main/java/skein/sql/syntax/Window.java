package skein.sql.syntax;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.plan.WindowCall;

/// What follows OVER, or AS in a WINDOW clause.
///
/// @param base the named window that this one adds to
/// @param isReference whether it is only the name, without parentheses
public record Window(
    @Nullable Name base,
    boolean isReference,
    List<Expression> partition,
    List<Query.SortItem> order,
    @Nullable Frame frame,
    Position at) {
  public record Definition(Name name, Window window) {}

  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  public record Frame(Unit unit, Bound start, Bound end, WindowCall.Exclusion exclusion) {}

  /// In the order of their positions.
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  public record Bound(Side side, @Nullable Expression offset) {}

  public Stream<Expression> keys() {
    return Stream.concat(partition.stream(), order.stream().map(Query.SortItem::key));
  }
}
