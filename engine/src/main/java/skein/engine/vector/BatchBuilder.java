package skein.engine.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// Collects copies of rows into one growing batch.
public final class BatchBuilder {
  private final List<VectorBuilder> columns;
  private int rowCount;

  public BatchBuilder(List<SqlType> types, int expectedRows) {
    columns = types.stream().map(type -> new VectorBuilder(type, expectedRows)).toList();
  }

  public int rowCount() {
    return rowCount;
  }

  public void append(Batch batch) {
    append(batch, 0, batch.rowCount());
  }

  /// Appends the rows of `batch` from `from` up to `to`.
  public void append(Batch batch, int from, int to) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).append(batch.column(column), from, to);
    }
    rowCount += to - from;
  }

  /// Appends the rows of `batch` that the first `count` of `rows` name.
  public void append(Batch batch, int[] rows, int count) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).append(batch.column(column), rows, count);
    }
    rowCount += count;
  }

  public void appendRow(List<? extends @Nullable Datum> row) {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).append(row.get(column));
    }
    rowCount++;
  }

  /// The rows so far; later appends leave them as they are.
  public Batch build() {
    return new Batch(rowCount, columns.stream().map(VectorBuilder::build).toList());
  }

  /// The memory held, spare capacity included.
  public long sizeBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.sizeBytes();
    }
    return bytes;
  }
}
