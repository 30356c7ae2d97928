package skein.core.plan;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import skein.core.type.SqlType;

/// What a [PlanNode.Series] appends to each row. The generators run side by side, and one that ends
/// before the others gives NULLs.
///
/// @param hasOrdinality whether a further column numbers the rows that are made of one input row
/// @param keepsEmpty whether an input row that makes none is passed on once, with NULLs
/// @param hasPosition whether a column after all others gives an order in which the rows that are
///   made of one input row stand together and in turn. Its values mean nothing else.
public record Generators(
    List<Generator> each, boolean hasOrdinality, boolean keepsEmpty, boolean hasPosition) {
  public Generators(List<Generator> each, boolean hasOrdinality) {
    this(each, hasOrdinality, false, false);
  }

  /// One set-returning function.
  public sealed interface Generator {
    int argumentCount();

    List<SqlType> types();
  }

  /// `generate_series`, whose arguments are the start, the stop and the step. They are numbers of
  /// one type, or timestamps with an interval.
  public record Range(SqlType type) implements Generator {
    @Override
    public int argumentCount() {
      return 3;
    }

    @Override
    public List<SqlType> types() {
      return List.of(type);
    }
  }

  /// Its argument is a [skein.core.value.PackedList] of the values to return, row after row.
  public record Listed(List<SqlType> types) implements Generator {
    @Override
    public int argumentCount() {
      return 1;
    }
  }

  public static Generators of(Generator only) {
    return new Generators(List.of(only), false);
  }

  public int argumentCount() {
    return each.stream().mapToInt(Generator::argumentCount).sum();
  }

  /// The types of the appended columns.
  public List<SqlType> types() {
    return Stream.concat(
            each.stream().flatMap(generator -> generator.types().stream()),
            Collections.nCopies((hasOrdinality ? 1 : 0) + (hasPosition ? 1 : 0), SqlType.BIGINT)
                .stream())
        .toList();
  }

  /// Whether an appended column can be NULL.
  public boolean makesNulls() {
    return keepsEmpty || each.size() > 1 || each.getFirst() instanceof Listed;
  }

  public Generators keepingEmpty() {
    return new Generators(each, hasOrdinality, true, hasPosition);
  }

  public Generators withPosition() {
    return new Generators(each, hasOrdinality, keepsEmpty, true);
  }
}
