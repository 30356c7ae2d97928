package skein.engine.arrow;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.decimal.Decimals;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Batches between Skein's own processes. Values travel as they are held, so nothing is converted,
/// checked or lost.
public final class MotionBatches {
  private MotionBatches() {}

  public static Schema schema(List<SqlType> types) {
    return new Schema(
        IntStream.range(0, types.size())
            .mapToObj(column -> Field.nullable(Integer.toString(column), layout(types.get(column))))
            .toList());
  }

  private static ArrowType layout(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER, DATE -> new ArrowType.Int(32, true);
      case BIGINT, REAL, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ -> new ArrowType.Int(64, true);
      case NUMERIC, INTERVAL ->
          type.kind() == TypeKind.NUMERIC && Decimals.digits(type) <= Decimals.LONG_DIGITS
              ? new ArrowType.Int(64, true)
              : new ArrowType.FixedSizeBinary(16);
      default -> ArrowType.Binary.INSTANCE;
    };
  }

  /// Fills a root of the batch's [#schema] with fresh buffers.
  public static void write(Batch batch, VectorSchemaRoot root) {
    for (int column = 0; column < batch.columns().size(); column++) {
      ArrowBuffers.write(batch.column(column), batch.rowCount(), root.getVector(column));
    }
    root.setRowCount(batch.rowCount());
  }

  public static Batch read(VectorSchemaRoot root) {
    int rowCount = root.getRowCount();
    var columns = new ArrayList<Vector>();
    for (FieldVector vector : root.getFieldVectors()) {
      columns.add(
          vector instanceof BaseVariableWidthVector bytes
              ? ArrowBuffers.readBytes(bytes, rowCount)
              : ArrowBuffers.readFixed((BaseFixedWidthVector) vector, rowCount));
    }
    return new Batch(rowCount, columns);
  }
}
