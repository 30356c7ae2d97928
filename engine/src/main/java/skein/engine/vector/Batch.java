package skein.engine.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Some rows, column by column. Whoever makes a batch may reuse its arrays once the call that
/// received it returns, so a receiver keeps only a [#copy].
public record Batch(int rowCount, List<Vector> columns) {
  public static Batch ofRows(
      List<SqlType> types, List<? extends List<? extends @Nullable Datum>> rows) {
    var builder = new BatchBuilder(types, rows.size());
    rows.forEach(builder::appendRow);
    return builder.build();
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  /// The same rows with only the given columns, sharing this batch's arrays.
  public Batch select(List<Integer> indexes) {
    var selected = new Vector[indexes.size()];
    Arrays.setAll(selected, position -> columns.get(indexes.get(position)));
    return new Batch(rowCount, Arrays.asList(selected));
  }

  /// A batch that shares nothing with this one.
  public Batch copy() {
    var copies = new ArrayList<Vector>(columns.size());
    for (Vector column : columns) {
      var builder = new VectorBuilder(column instanceof BytesVector, rowCount);
      builder.append(column, 0, rowCount);
      copies.add(builder.build());
    }
    return new Batch(rowCount, copies);
  }

  /// One row as objects; not for loops over many rows.
  public List<@Nullable Datum> row(int row) {
    var values = new ArrayList<@Nullable Datum>(columns.size());
    columns.forEach(column -> values.add(column.get(row)));
    return values;
  }

  public long sizeBytes() {
    return columns.stream().mapToLong(column -> column.sizeBytes(rowCount)).sum();
  }
}
