package skein.storage.stash;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.plan.IndexSearch;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.engine.vector.Vector;
import skein.storage.index.Searchable;

/// Searches a [StashRun]: by hash for the columns that a range fixes, and else row by row.
final class StashSearch implements Searchable {
  /// A hash table does not pay for so few rows.
  private static final int FEW_ROWS = 16;

  private final int rowCount;
  private final List<Column> columns;

  /// Null for a column that the run lacks.
  private final @Nullable Vector[] vectors;

  private final Function<List<Integer>, StashIndex> indexes;

  /// @param indexes by the ids of their columns
  StashSearch(StashRun run, List<Column> columns, Function<List<Integer>, StashIndex> indexes) {
    this.rowCount = run.rows().rowCount();
    this.columns = columns;
    this.indexes = indexes;
    vectors = new Vector[columns.size()];
    for (int column = 0; column < vectors.length; column++) {
      int field = run.layout().indexOf(columns.get(column).id());
      vectors[column] = field < 0 ? null : run.rows().column(field);
    }
  }

  @Override
  public void search(IndexSearch.Range range, LongConsumer positions) {
    IntConsumer test =
        row -> {
          if (isIn(range, row)) {
            positions.accept(row);
          }
        };
    var hashed = new ArrayList<Integer>();
    while (rowCount > FEW_ROWS
        && hashed.size() < range.prefix().size()
        && vectors[hashed.size()] != null) {
      hashed.add(columns.get(hashed.size()).id());
    }
    if (hashed.isEmpty()) {
      for (int row = 0; row < rowCount; row++) {
        test.accept(row);
      }
    } else {
      int width = hashed.size();
      indexes
          .apply(hashed)
          .search(
              hash(width, range.prefix()::get),
              rowCount,
              row -> hash(width, column -> value(column, row)),
              test);
    }
  }

  private boolean isIn(IndexSearch.Range range, int row) {
    int next = range.prefix().size();
    for (int column = 0; column < next; column++) {
      if (compare(column, row, range.prefix().get(column)) != 0) {
        return false;
      }
    }
    return (range.low() == null || compare(next, row, range.low()) >= 0)
        && (range.high() == null || compare(next, row, range.high()) <= 0);
  }

  /// NULL is last, as in an index of a part.
  private int compare(int column, int row, Datum other) {
    Datum value = value(column, row);
    return value == null ? 1 : ValueOrder.compare(kind(column), value, other);
  }

  private int hash(int width, IntFunction<@Nullable Datum> values) {
    int hash = 0;
    for (int column = 0; column < width; column++) {
      Datum value = values.apply(column);
      Datum key = value == null ? null : ValueOrder.identity(kind(column), value);
      hash = 1_000_003 * hash + Objects.hashCode(key);
    }
    return hash;
  }

  private @Nullable Datum value(int column, int row) {
    Vector vector = vectors[column];
    return vector == null ? columns.get(column).earlierValue() : vector.get(row);
  }

  private TypeKind kind(int column) {
    return columns.get(column).type().kind();
  }
}
