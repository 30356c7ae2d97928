package skein.engine.stream;

import java.time.ZoneId;
import java.util.ArrayList;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Generators;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.PackedList;
import skein.engine.decimal.Decimals;
import skein.engine.time.Timestamps;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.VectorBuilder;

/// Makes the rows of one set-returning function, for one input row after another.
sealed interface SetCursor {
  /// One for each generator.
  static SetCursor[] of(Generators generators, ZoneId zone) {
    var cursors = new ArrayList<SetCursor>();
    int argument = 0;
    int column = 0;
    for (Generators.Generator generator : generators.each()) {
      cursors.add(
          switch (generator) {
            case Generators.Range(SqlType type) -> new OfRange(argument, column, type.kind(), zone);
            case Generators.Listed(var types) -> new OfList(argument, column, types.size());
          });
      argument += generator.argumentCount();
      column += generator.types().size();
    }
    return cursors.toArray(SetCursor[]::new);
  }

  /// Turns to the call with the arguments in `row`. If one is NULL, it has no rows.
  void start(Batch arguments, int row);

  /// Appends the next rows to its own among `columns`, and returns how many. They are fewer than
  /// `limit` only at the end.
  int appendTo(VectorBuilder[] columns, int limit);

  final class OfList implements SetCursor {
    private final int argument;
    private final int firstColumn;
    private final int width;
    private PackedList values = PackedList.of(PackedList.EMPTY);
    private int next;

    private OfList(int argument, int firstColumn, int width) {
      this.argument = argument;
      this.firstColumn = firstColumn;
      this.width = width;
    }

    @Override
    public void start(Batch arguments, int row) {
      var lists = (BytesVector) arguments.column(argument);
      values = PackedList.of(lists.isNull(row) ? PackedList.EMPTY : lists.bytes(row));
      next = 0;
    }

    @Override
    public int appendTo(VectorBuilder[] columns, int limit) {
      int count = Math.min(limit, (values.size() - next) / width);
      for (int column = 0; column < width; column++) {
        columns[firstColumn + column].append(values, next + column, count, width);
      }
      next += count * width;
      return count;
    }
  }

  final class OfRange implements SetCursor {
    private static final Int128 ZERO = Int128.of(0);

    private final int firstArgument;
    private final int column;
    private final TypeKind kind;
    private final ZoneId zone;
    private Int128 next = ZERO;
    private Int128 stop = ZERO;
    private Int128 step = ZERO;

    /// The sign of the step, or 0 if there are no more values.
    private int direction;

    private OfRange(int firstArgument, int column, TypeKind kind, ZoneId zone) {
      this.firstArgument = firstArgument;
      this.column = column;
      this.kind = kind;
      this.zone = zone;
    }

    @Override
    public void start(Batch arguments, int row) {
      direction = 0;
      if (arguments.column(firstArgument).get(row) instanceof Int128 first
          && arguments.column(firstArgument + 1).get(row) instanceof Int128 last
          && arguments.column(firstArgument + 2).get(row) instanceof Int128 stride) {
        next = first;
        stop = last;
        step = stride;
        boolean isNumber = kind.isInteger() || kind == TypeKind.NUMERIC;
        direction = Decimals.signum(isNumber ? step : Interval.of(step).span());
        if (direction == 0) {
          throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "step size cannot equal zero");
        }
      }
    }

    @Override
    public int appendTo(VectorBuilder[] columns, int limit) {
      if (kind.isInteger()) {
        return appendIntegers(columns[column], limit);
      }
      int count = 0;
      for (; count < limit && hasNext(); count++) {
        columns[column].append(next);
        next = following();
      }
      return count;
    }

    private int appendIntegers(VectorBuilder out, int limit) {
      if (!hasNext()) {
        return 0;
      }
      // The distance between two bigints fits only an unsigned long.
      long stepsLeft =
          Long.divideUnsigned((stop.low() - next.low()) * direction, Math.abs(step.low()));
      boolean ends = Long.compareUnsigned(stepsLeft, limit) < 0;
      int count = ends ? (int) stepsLeft + 1 : limit;
      out.appendSteps(next.low(), step.low(), count);
      next = Int128.of(next.low() + count * step.low());
      direction = ends ? 0 : direction;
      return count;
    }

    private Int128 following() {
      return switch (kind) {
        case TIMESTAMP -> Int128.of(Timestamps.add(next.low(), Interval.of(step)));
        case TIMESTAMPTZ -> Int128.of(Timestamps.add(next.low(), Interval.of(step), zone));
        default -> Decimals.add(next, step);
      };
    }

    private boolean hasNext() {
      return direction != 0 && Integer.signum(next.compareTo(stop)) != direction;
    }
  }
}
